#include "facility/accounts/emissions/egrid.h"

#include <math.h>
#include <string.h>

#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/table/table.h"

enum { MOST_ROWS = 1000 };

typedef struct {
    int name, value;
    int year; /* only the EPA's own sheet has this column */
} columns;

/* The EPA's sheet is known by its row of labels, not by the codes below them, because only the labels tell pounds from
 * the kilograms of its metric edition. */
static bool find_columns(void *data, const char *const *names, GError **error)
{
    columns *found = data;
    *found =
        (columns){wy_column_among(names, "eGRID subregion acronym"), WY_NO_COLUMN, wy_column_among(names, "Data Year")};
    for (int i = 0; found->name != WY_NO_COLUMN && found->year != WY_NO_COLUMN && names[i]; i++)
        if (strcasestr(names[i], "CO2 equivalent total output") && wy_unit_within(&wy_emission_factor, names[i])) {
            found->value = i;
            return true;
        }
    *found = (columns){wy_column_among(names, "subregion"), WY_NO_COLUMN, WY_NO_COLUMN};
    return found->name != WY_NO_COLUMN ||
           wy_fail(error, "this is no table of subregions; give a column subregion and one for each year, or the EPA's "
                          "whole sheet SRL with both rows of its header");
}

/* 0 if `text` is no year. */
static int year_in(const char *text)
{
    guint64 year;
    return g_ascii_string_to_unsigned(text, 10, WY_FIRST_YEAR, WY_LAST_YEAR, &year, NULL) ? (int)year : 0;
}

static bool serves(int own, int year, bool or_earlier)
{
    return own == year || (or_earlier && own && own < year);
}

static int find_year(const wy_table *table, int year, bool or_earlier, int *found, GError **error)
{
    const char *const *names = wy_table_names(table);
    g_autoptr(GString) years = g_string_new(NULL);
    int column = WY_NO_COLUMN;
    *found = 0;
    for (int i = 0; names[i]; i++) {
        int own = year_in(names[i]);
        if (!own)
            continue;
        g_string_append_printf(years, "%s%d", years->len ? ", " : "", own);
        if (own > *found && serves(own, year, or_earlier)) {
            *found = own;
            column = i;
        }
    }
    if (column == WY_NO_COLUMN)
        (void)wy_fail_row(error, table, "there is no column for %d%s; %s%s", year, or_earlier ? " or earlier" : "",
                          years->len ? "set emissions.year to one of " : "name each column of factors by its year",
                          years->str);
    return column;
}

static bool read_row(const wy_table *table, columns at, int year, bool or_earlier, wy_egrid_factor *factor,
                     GError **error)
{
    if (!isnan(factor->value))
        return wy_fail_cell(error, table, at.name, "has a second row; keep one");
    if (!wy_table_number(table, at.value, &factor->value, error))
        return false;
    if (factor->value < 0)
        return wy_fail_cell(error, table, at.value, "is negative; fix the cell");
    if (at.year == WY_NO_COLUMN)
        return true;
    factor->year = year_in(wy_table_text(table, at.year));
    return serves(factor->year, year, or_earlier) ||
           wy_fail_cell(error, table, at.year, "is not %d%s; set emissions.year to the sheet's year", year,
                        or_earlier ? " or earlier" : "");
}

bool wy_egrid_read(wy_input input, const char *subregion, int year, bool or_earlier, wy_egrid_factor *factor,
                   GError **error)
{
    columns at;
    g_autoptr(wy_table) table =
        wy_table_open(&(wy_table_spec){input, .check_header = find_columns, .data = &at}, error);
    if (table && at.year == WY_NO_COLUMN)
        at.value = find_year(table, year, or_earlier, &factor->year, error);
    if (!table || at.value == WY_NO_COLUMN)
        return false;
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    factor->value = NAN;
    factor->unit = wy_unit_within(&wy_emission_factor, wy_table_names(table)[at.value]);
    while (wy_table_next(table, error)) {
        const char *name = wy_table_text(table, at.name);
        if (known->len == MOST_ROWS)
            return wy_fail_row(error, table, "there are more than %d rows; give the table of subregions", MOST_ROWS);
        if (*name)
            g_ptr_array_add(known, g_strdup(wy_excerpt_of(name).text));
        if (!g_ascii_strcasecmp(name, subregion) && !read_row(table, at, year, or_earlier, factor, error))
            return false;
    }
    if (!wy_table_ended(table))
        return false;
    g_strlcpy(factor->sha256, wy_table_sha256(table), sizeof factor->sha256);
    if (!isnan(factor->value))
        return true;
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = wy_name_hint(subregion, (const char *const *)known->pdata);
    return wy_fail(error, "%s has no subregion \"%s\"; %s", input.name, subregion, hint);
}
