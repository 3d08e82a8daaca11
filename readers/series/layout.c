/* Which columns of a meter file hold the times and the readings. */
#include <string.h>

#include "readers/series/parts.h"
#include "readers/table/numeral.h"

enum { MOST_LISTED = 8 };

/* How a column without a stated name is known, in the order in which they are tried. */
typedef enum { BY_METER, BY_UNIT, BY_WORD, BY_BEING_THERE, CLUES } clue;

const wy_unit *wy_interval_unit(const wy_interval_column *column, const char *text)
{
    /* A name that was split at its capitals, as "Power K W", must not lose the prefix. */
    g_autoptr(GString) joined = g_string_new(text);
    for (char *at = joined->str; (at = strcasestr(at, " w")); at++)
        if (at > joined->str && strchr("kKmM", at[-1]) && (at - 1 == joined->str || !g_ascii_isalnum(at[-2])))
            g_string_erase(joined, at - joined->str, 1);
    const wy_unit *unit = NULL;
    for (const wy_quantity *const *quantity = column->quantities; !unit && *quantity; quantity++)
        unit = wy_unit_within(*quantity, joined->str);
    return unit;
}

/* The column of that name, or else the only one whose name holds it. */
static bool find_named(const char *const *names, const char *wanted, int *column, GError **error)
{
    *column = wy_column_among(names, wanted);
    int holders = 0;
    for (int i = 0, named = *column; named == WY_NO_COLUMN && !g_ascii_isdigit(*wanted) && names[i]; i++)
        if (strcasestr(names[i], wanted)) {
            *column = i;
            holders++;
        }
    if (holders > 1)
        return wy_fail(error, "%d columns have \"%s\" in their names; give the whole name of one", holders, wanted);
    if (*column != WY_NO_COLUMN)
        return true;
    g_autofree char *hint = error ? wy_column_hint(names, wanted) : NULL;
    return wy_fail(error, "there is no column \"%s\"; %s", wanted, hint);
}

static bool find_time(wy_interval_layout *layout, const char *const *names, GError **error)
{
    const wy_interval_file *file = layout->file;
    layout->time = layout->date = WY_NO_COLUMN;
    if (file->keys.start)
        return true;
    layout->time = layout->has_header ? wy_time_column_among(names, file->keys.timezone, false) : 0;
    if (file->keys.time && !find_named(names, file->keys.time, &layout->time, error))
        return false;
    layout->date = layout->time < 0 ? -1 : wy_time_heading_of(names, layout->time).at[WY_DATE_PART];
    if (layout->time != WY_NO_COLUMN)
        return true;
    return wy_fail(error, "no column is named like a time; name it with %s%s", wy_setting(file->keys.lead, "time").text,
                   names[1] ? "" : ", or give the start and the step of bare values");
}

/* The meter's name alone, or with one word after it that is a unit. */
static bool is_named_as_meter(const wy_interval_column *column, const char *name)
{
    size_t length = column->meter ? strlen(column->meter) : 0;
    if (!length || g_ascii_strncasecmp(name, column->meter, length))
        return false;
    name += length;
    return !*name || (wy_fits("^[ _([]+[^ _]+(_per_[a-z]+)?$", name) && wy_interval_unit(column, name));
}

/* Whether a row holds several meters, so that only a name can tell which column is whose. */
static bool shares_rows(const wy_interval_file *file)
{
    return file->column_count > 1 && !file->keys.id_column;
}

static bool shows(const wy_interval_layout *layout, const wy_interval_column *column, const char *name, clue sign)
{
    if (sign == BY_METER)
        return is_named_as_meter(column, name);
    if (shares_rows(layout->file))
        return false;
    if (sign == BY_WORD)
        return !g_ascii_strcasecmp(name, "value") || !g_ascii_strcasecmp(name, "reading");
    /* A line such as `Date of export,2024-01-31` is no header. */
    return sign == BY_UNIT ? wy_interval_unit(column, name) != NULL
                           : *name && !(layout->has_header && g_ascii_isdigit(*name));
}

static bool find_value(const wy_interval_layout *layout, const char *const *names, const wy_interval_column *column,
                       int *index, GError **error)
{
    if (column->name)
        return find_named(names, column->name, index, error);
    g_autoptr(GString) list = g_string_new(NULL);
    for (int sign = 0, found = 0; sign < CLUES && !found; sign++) {
        for (int i = 0; names[i]; i++) {
            if (i == layout->time || i == layout->date || i == layout->id ||
                !shows(layout, column, names[i], (clue)sign))
                continue;
            *index = i;
            if (found++ < MOST_LISTED)
                g_string_append_printf(list, "%s\"%.60s\"", list->len ? ", " : "", names[i]);
        }
        if (found == 1)
            return true;
    }
    wy_setting_name option = wy_setting(layout->file->keys.lead, "column");
    if (list->len)
        return wy_fail(error, "the values could be in any of %s; choose one with %s", list->str, option.text);
    if (shares_rows(layout->file))
        return wy_fail(error, "no column is named as the meter %s; set its %s", column->meter, option.text);
    return wy_fail(error, "there is no column of values beside the times; check that it is the right file");
}

static bool find_columns(void *data, const char *const *names, GError **error)
{
    wy_interval_layout *layout = data;
    layout->id = WY_NO_COLUMN;
    if (!find_time(layout, names, error) ||
        (layout->file->keys.id_column && !find_named(names, layout->file->keys.id_column, &layout->id, error)))
        return false;
    for (size_t i = 0; i < layout->file->column_count; i++) {
        const wy_interval_column *column = &layout->file->columns[i];
        layout->flags[i] = WY_NO_COLUMN;
        if (!find_value(layout, names, column, &layout->values[i], error) ||
            (column->flag_column && !find_named(names, column->flag_column, &layout->flags[i], error)))
            return false;
        if (layout->values[i] == layout->time)
            return wy_fail(error, "\"%.60s\" is the column of times; name another with %s", names[layout->time],
                           wy_setting(layout->file->keys.lead, "column").text);
    }
    return true;
}

static bool is_time(const char *cell)
{
    wy_tick utc;
    return strspn(cell, "0123456789") >= 9 || wy_timestamp_parse(cell, NULL, WY_DAY_FIRST, &utc, NULL) ||
           wy_timestamp_parse(cell, NULL, WY_MONTH_FIRST, &utc, NULL);
}

static bool is_value(const char *cell)
{
    wy_numeral numeral;
    return (wy_numeral_scan(cell, &numeral) && !*numeral.rest) || !g_ascii_strcasecmp(cell, "nan");
}

/* Without the columns at the end that are empty in every row. */
static guint filled_width(wy_table *table)
{
    const char *const *cells = wy_table_names(table);
    guint filled = 0, count = g_strv_length((GStrv)cells);
    for (guint i = 0; i < count; i++)
        filled = *cells[i] ? i + 1 : filled;
    while (filled < count && wy_table_next(table, NULL))
        for (guint i = filled; i < count; i++)
            filled = *wy_table_text(table, (int)i) ? i + 1 : filled;
    return filled;
}

/* The table's width if its first line is a row, which starts with a time or is one value, and then its separator; or 0.
 */
static guint headerless_width(const char *opening, char *separator)
{
    const char *last_line = strrchr(opening, '\n');
    g_autofree char *text = g_utf8_make_valid(opening, last_line ? last_line - opening : -1);
    guint width = 0;
    for (const char *tried = "\t;|,"; *tried && width < 2; tried++) {
        wy_table_spec spec = {.input = {"", text}, .separator = *tried, .is_ragged = true};
        g_autoptr(wy_table) table = wy_table_open(&spec, NULL);
        const char *const *cells = table ? wy_table_names(table) : NULL;
        bool has_time = cells && cells[1] && is_time(cells[0]);
        if (has_time || (cells && !width && is_value(cells[0]) && filled_width(table) == 1)) {
            guint filled = has_time ? filled_width(table) : 1;
            width = has_time ? MAX(filled, 2) : 1;
            *separator = *tried;
        }
    }
    return width;
}

/* A name that the header has twice would leave in doubt which column was read. */
static bool check_unique(const wy_interval_layout *layout, const wy_table *table, GError **error)
{
    const char *const *names = wy_table_names(table);
    for (size_t i = 0; i <= layout->file->column_count; i++) {
        int index = i ? layout->values[i - 1] : layout->time;
        if (index != WY_NO_COLUMN && g_strv_contains(names + index + 1, names[index]))
            return wy_fail_row(error, table, "several columns are named \"%.60s\"; rename all but one", names[index]);
    }
    return true;
}

wy_table *wy_interval_table_open(wy_interval_layout *layout, GError **error)
{
    const wy_interval_file *file = layout->file;
    wy_table_spec spec = {wy_file_input(&file->keys), .check_header = find_columns, .data = layout};
    spec.input.opened = layout->bytes = wy_bytes_open(&spec.input, error);
    const char *opening = layout->bytes ? wy_bytes_peek(layout->bytes, error) : NULL;
    if (!opening)
        return NULL;
    g_autofree char *first = g_utf8_make_valid(opening, (gssize)strcspn(opening, "\r\n"));
    if (file->keys.start && wy_fits("^\uFEFF?#(N/A|[A-Z/0]+[!?])$", first))
        return wy_fail(error, "%s:1: a spreadsheet's error would be skipped as a comment; write a number or nan",
                       file->keys.file);
    guint width = headerless_width(opening, &spec.separator);
    if (width == 1 && !file->keys.start)
        return wy_fail(error, "%s has values but no times; add a column of times%s", file->keys.file,
                       g_strcmp0(file->keys.lead, "--") ? "" : ", or give --start and --step");
    g_auto(GStrv) numbers = g_new0(char *, width + 1);
    for (guint i = 0; i < width; i++)
        numbers[i] = g_strdup_printf("%u", i + 1);
    layout->has_header = !width;
    spec.header = width ? (const char *const *)numbers : NULL;
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table || !check_unique(layout, table, error))
        return NULL;
    layout->times = wy_times_new(table, &file->keys);
    return g_steal_pointer(&table);
}
