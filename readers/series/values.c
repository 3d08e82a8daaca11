/* The cell of a reading, with a unit that may stand in it or in a column of its own. */
#include <math.h>
#include <string.h>

#include "readers/series/parts.h"

/* Sums of larger readings could overflow. */
#define MOST_READING 1e20

const wy_unit *wy_interval_unit(const wy_interval_column *column, const char *text)
{
    /* A name that was split at its capitals, as "Power K W", must not lose the prefix. */
    g_autoptr(GString) joined = g_string_new(text);
    for (char *at = joined->str; (at = strcasestr(at, " w")); at++)
        if (at > joined->str && strchr("kKmM", at[-1]) && (at - 1 == joined->str || !g_ascii_isalnum(at[-2])))
            g_string_erase(joined, at - joined->str, 1);
    g_assert(*column->quantities);
    const wy_unit *unit = NULL;
    for (const wy_quantity *const *quantity = column->quantities; !unit && *quantity; quantity++)
        unit = wy_unit_within(*quantity, joined->str);
    return unit;
}

/* Notes the unit that a cell gives as `text`. It joins a heading that has none, so that a key which differs is seen to.
 */
static void take_unit(wy_interval_column *column, wy_interval_cells *cells, const wy_unit *unit, const char *text)
{
    if (unit && !(column->heading && wy_interval_unit(column, column->heading))) {
        g_autofree char *heading = column->heading;
        column->heading = g_strdup_printf("%s (%s)", heading ? heading : "", text);
    }
    column->unit = column->unit ? column->unit : unit;
    cells->cells_unit = unit;
    g_strlcpy(cells->unit.text, text, sizeof cells->unit.text);
}

/* Whether the heading, or an earlier cell, has another unit than this one. */
static bool is_contradicted(const wy_interval_column *column, const wy_unit *unit)
{
    const wy_unit *headed = column->heading ? wy_interval_unit(column, column->heading) : NULL;
    return headed && unit != headed && unit != column->unit;
}

/* A column headed "unit" may also name a machine, so it is passed over where the unit is known and it has none. */
static bool take_unit_column(wy_interval_reader *r, size_t number, GError **error)
{
    const wy_file_keys *keys = &r->file->keys;
    wy_interval_column *column = &r->file->columns[number];
    wy_interval_cells *cells = &r->columns[number];
    const char *text = wy_table_text(r->table, r->layout.unit);
    if (!*text || !strncmp(text, cells->unit.text, sizeof cells->unit.text - 1))
        return true;
    const wy_unit *unit = wy_interval_unit(column, text);
    if (*cells->unit.text && unit != cells->cells_unit)
        return wy_fail_several_series(keys, wy_table_names(r->table)[r->layout.unit], WY_NAMES(cells->unit.text, text),
                                      false, error);
    if (!unit && !column->unit && !r->layout.is_unit_doubtful)
        return wy_fail_cell(
            error, r->table, r->layout.unit, "is no unit of %s; keep other rows with %s, or state the unit with %s",
            (*column->quantities)->name, wy_setting(keys->lead, "where").text, wy_setting(keys->lead, "unit").text);
    if (unit && is_contradicted(column, unit))
        return wy_fail_cell(error, r->table, r->layout.unit, "is not the unit in the heading; mend one of them");
    take_unit(column, cells, unit, text);
    return true;
}

bool wy_interval_read_value(wy_interval_reader *r, size_t number, int index, double *value, GError **error)
{
    wy_interval_column *column = &r->file->columns[number];
    wy_interval_cells *cells = &r->columns[number];
    const char *written;
    *value = NAN;
    if (wy_table_is_missing(r->table, index) || g_str_equal(wy_table_text(r->table, index), "n/e")) /* ENTSO-E's */
        return true;
    if (!wy_table_quantity(r->table, index, value, &written, error))
        return false;
    if (fabs(*value) > MOST_READING)
        return wy_fail_cell(error, r->table, index, "is too large for a reading; empty the cell");
    cells->has_plain |= !*written;
    if (!*written)
        return take_unit_column(r, number, error);
    if (g_str_equal(written, cells->unit.text))
        return true;
    const wy_unit *unit = strpbrk(written, " .,") ? NULL : wy_interval_unit(column, written);
    if (!unit || is_contradicted(column, unit) || (*cells->unit.text && unit != cells->cells_unit) ||
        (cells->has_plain && column->unit && unit != column->unit))
        return wy_fail_cell(error, r->table, index, "is not a number in the column's unit; fix the cell or empty it");
    take_unit(column, cells, unit, written);
    return true;
}
