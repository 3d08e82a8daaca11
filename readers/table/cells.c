/* Reads the cells of a table's row as text, numbers and durations. */
#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/table/numeral.h"
#include "readers/table/state.h"

const char *wy_table_text(const wy_table *table, int column)
{
    return column >= 0 && column < table->row.count ? table->row.cells[column] : "";
}

bool wy_table_is_missing(const wy_table *table, int column)
{
    static const char *const spellings[] = {"", "NA", "N/A", "[N/A]", "#N/A", "NaN", "null", "None", "-"};
    const char *text = wy_table_text(table, column);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings) && !g_ascii_isdigit(*text); i++)
        if (!g_ascii_strcasecmp(text, spellings[i]))
            return true;
    return false;
}

static bool scan_whole_cell(const wy_table *table, int column, wy_numeral *numeral)
{
    return wy_numeral_scan(wy_table_text(table, column), numeral) && !*numeral->rest;
}

static guint8 mark_bit(char mark)
{
    return mark == '.' ? WY_SAW_POINT : WY_SAW_COMMA;
}

void wy_table_note_marks(wy_table *table)
{
    for (int column = 0; column < table->width; column++) {
        wy_numeral numeral;
        if (scan_whole_cell(table, column, &numeral) && numeral.mark && !numeral.is_doubtful) {
            table->column_marks[column] |= mark_bit(numeral.mark);
            table->marks |= mark_bit(numeral.mark);
        }
    }
}

/* The decimal mark by which to read a number like 1,234, or 0 if the file leaves it open. The column's own numbers
 * decide. Failing that, the other columns may only confirm what the cell or the separator suggests, because they may
 * hold text such as "1,5". */
static guint8 decimal_mark(const wy_table *table, int column, guint8 written)
{
    guint8 own = column < table->width ? table->column_marks[column] : 0;
    if (own == WY_SAW_POINT || own == WY_SAW_COMMA)
        return own;
    guint8 customary = table->separator == ';' ? WY_SAW_COMMA : WY_SAW_POINT;
    if (table->marks == written || table->marks == customary)
        return table->marks;
    bool is_contradicted = table->marks == WY_SAW_POINT || table->marks == WY_SAW_COMMA;
    return written == customary && !is_contradicted ? written : 0;
}

static bool settle_value(const wy_table *table, int column, const wy_numeral *numeral, double *value, GError **error)
{
    *value = numeral->value;
    if (!isfinite(*value))
        return wy_fail_cell(error, table, column, "is too large; fix the cell or remove the row");
    if (!numeral->is_doubtful)
        return true;
    guint8 mark = decimal_mark(table, column, mark_bit(numeral->mark));
    if (!mark)
        return wy_fail_cell(error, table, column,
                            "could be %g or %.0f; save the file with decimal points, commas between cells and no "
                            "thousands separators",
                            *value, *value * 1000);
    if (mark != mark_bit(numeral->mark))
        *value = round(*value * 1000);
    return true;
}

static bool fail_not_number(const wy_table *table, int column, GError **error)
{
    return wy_fail_cell(error, table, column, "is not a number; fix the cell or remove the row");
}

bool wy_table_number(const wy_table *table, int column, double *value, GError **error)
{
    wy_numeral numeral;
    if (!scan_whole_cell(table, column, &numeral))
        return fail_not_number(table, column, error);
    return settle_value(table, column, &numeral, value, error);
}

bool wy_table_quantity(const wy_table *table, int column, double *value, const char **unit, GError **error)
{
    wy_numeral numeral;
    if (!wy_numeral_scan(wy_table_text(table, column), &numeral))
        return fail_not_number(table, column, error);
    *unit = numeral.rest;
    return settle_value(table, column, &numeral, value, error);
}

/* NAN if there are no digits. */
static double take_count(const char **at)
{
    double count = g_ascii_isdigit(**at) ? 0 : NAN;
    for (; g_ascii_isdigit(**at); (*at)++)
        count = count * 10 + (**at - '0');
    return count;
}

/* Reads [D-]HH:MM:SS[.f], and the "2 days, 03:00:00" of Python. NAN for anything else, which includes 12:30: Slurm
 * takes that for minutes and seconds, and a spreadsheet for hours and minutes. */
static double clock_seconds(const char *at)
{
    static const char *const day_signs[] = {"-", " days, ", " days ", " day, ", " day "};
    double days = 0, hours = take_count(&at);
    for (size_t i = 0; i < G_N_ELEMENTS(day_signs) && *at != ':'; i++)
        if (g_str_has_prefix(at, day_signs[i])) {
            at += strlen(day_signs[i]);
            days = hours;
            hours = take_count(&at);
            break;
        }
    if (*at++ != ':')
        return NAN;
    double minutes = take_count(&at);
    wy_numeral seconds;
    if (*at++ != ':' || !g_ascii_isdigit(*at) || !wy_numeral_scan(at, &seconds) || *seconds.rest)
        return NAN;
    return minutes < 60 && seconds.value < 60 ? days * 86400 + hours * 3600 + minutes * 60 + seconds.value : NAN;
}

bool wy_table_duration(const wy_table *table, int column, double *seconds, GError **error)
{
    const char *text = wy_table_text(table, column);
    wy_numeral numeral;
    *seconds = NAN;
    if (strchr(text, ':')) {
        *seconds = clock_seconds(text);
    } else if (wy_numeral_scan(text, &numeral)) {
        if (!settle_value(table, column, &numeral, seconds, error))
            return false;
        *seconds *= *numeral.rest ? wy_time_unit_s(numeral.rest) : 1;
    }
    if (isnan(*seconds))
        return wy_fail_cell(error, table, column,
                            "is not a duration; write seconds, HH:MM:SS, D-HH:MM:SS, or a unit as in 90min or 1.5h");
    if (*seconds < 0 || *seconds > wy_seconds(WY_LONGEST))
        return wy_fail_cell(error, table, column, "is %s; fix the cell or remove the row",
                            *seconds < 0 ? "negative" : "longer than 100 years");
    return true;
}
