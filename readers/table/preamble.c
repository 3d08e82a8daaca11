/* What a file says of itself above its header, and in a row of units below it. */
#include <string.h>

#include "core/names.h"
#include "readers/table/state.h"

#define UNITS "[kMG]?Wh?|.*/ ?[kM]Wh|(deg|\u00B0|\uFFFD) ?[CF]|[CF]|%|[hk]?Pa|mbar"

/* Splits a record above the header, less any comment sign. False if there is none such. */
static bool split(const wy_table *table, guint record, wy_row *row)
{
    if (record >= table->opening->len || g_array_index(table->opening, wy_table_record, record).line >= table->line)
        return false;
    const char *text = g_array_index(table->opening, wy_table_record, record).text;
    const char *comment = wy_table_comment(table, text);
    char separator = (char)(table->separator == WY_BLANKS ? ',' : table->separator);
    if (wy_row_split(row, comment ? comment : text, separator, table->has_quoting))
        row->filled = 0;
    return true;
}

static char *value_in(const wy_table *table, guint record, wy_row *row, const GRegex *name)
{
    for (int i = 0; i < row->filled; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(name, row->cells[i], 0, &match))
            continue;
        g_autofree char *own = g_match_info_fetch_named(match, "value");
        if (own && *own)
            return g_steal_pointer(&own);
        bool is_pair = (i == 0 && row->filled == 2) || strchr(row->cells[i], ':');
        g_autofree char *beside = i + 1 < row->filled ? g_strdup(row->cells[i + 1]) : NULL;
        if (is_pair || !split(table, record + 1, row))
            return g_steal_pointer(&beside);
        return i < row->filled ? g_strdup(row->cells[i]) : NULL;
    }
    return NULL;
}

char *wy_table_preamble(const wy_table *table, const char *name)
{
    if (!table->opening->len || g_array_index(table->opening, wy_table_record, 0).line >= table->line)
        return NULL;
    g_autofree char *pattern = g_strdup_printf("^\\s*(?:%s)(?:(?:\\s*[:=]|(?<= ))\\s*(?<value>.*))?$", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    wy_row row;
    wy_row_init(&row);
    char *value = NULL;
    for (guint record = 0; !value && split(table, record, &row); record++)
        value = value_in(table, record, &row, regex);
    wy_row_clear(&row);
    return value;
}

/* A row of readings has a time or a number. A name with a unit of its own could contradict the one below it. */
static bool holds_units(const wy_table *table, const wy_row *row)
{
    bool has_unit = false;
    for (int i = 0; i < row->filled; i++) {
        if (i >= table->columns || wy_fits("(?<![a-z+\\d:-])\\d", row->cells[i]))
            return false;
        bool is_unit = wy_fits("^[([]?(" UNITS ")[])]?$", row->cells[i]);
        if (is_unit && wy_fits("(?<![a-z])(" UNITS ")(?![a-z])", table->names[i]))
            return false;
        has_unit |= is_unit;
    }
    return has_unit;
}

void wy_table_take_units(wy_table *table)
{
    wy_row *row = &table->row;
    if (table->next == table->opening->len ||
        wy_row_split(row, g_array_index(table->opening, wy_table_record, table->next).text, table->separator,
                     table->has_quoting) ||
        !holds_units(table, row))
        return;
    for (int i = 0; i < row->filled; i++) {
        if (!row->cells[i][strspn(row->cells[i], "[-]")])
            continue;
        g_autofree char *name = table->names[i];
        table->names[i] = strchr("([", *row->cells[i]) ? g_strjoin(" ", name, row->cells[i], NULL)
                                                       : g_strdup_printf("%s (%s)", name, row->cells[i]);
    }
    table->next++;
}
