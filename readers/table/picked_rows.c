/* Applies the input's `where` to the rows of a table. */
#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/table/state.h"

bool wy_table_find_where(wy_table *table, GError **error)
{
    const wy_selection *selection = wy_bytes_selection(wy_lines_bytes(table->lines));
    table->where = wy_where_new(selection);
    table->where_columns = g_new(int, wy_yaml_count(selection->where));
    for (size_t i = 0; i < wy_yaml_count(selection->where); i++) {
        const char *name = wy_where_column(table->where, i);
        int column = table->where_columns[i] = wy_table_column(table, name);
        if (column == WY_NO_COLUMN) {
            g_autofree char *hint = wy_column_hint(wy_table_names(table), name);
            return wy_fail_row(error, table, "there is no column \"%s\", which %s names; %s", wy_excerpt_of(name).text,
                               wy_setting(selection->lead, "where").text, hint);
        }
        if (g_strv_contains(wy_table_names(table) + column + 1, table->names[column]))
            return wy_fail_row(error, table, "several columns are named \"%s\"; rename all but one",
                               wy_excerpt_of(name).text);
    }
    return true;
}

static const char *where_cell(const void *data, size_t condition)
{
    const wy_table *table = data;
    return wy_table_text(table, table->where_columns[condition]);
}

bool wy_table_keeps_row(const wy_table *table)
{
    return wy_where_keeps(table->where, where_cell, table);
}
