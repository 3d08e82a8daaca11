/* Which columns of a meter file hold the times and the readings. */
#include <string.h>

#include "readers/excerpt.h"
#include "readers/series/parts.h"

enum { MOST_LISTED = 8 };
#define NO_VALUES "(^|[ _])(end|stop|timestamp|quality|status|notes)( ?\\(.*\\))?$"

/* How a column without a stated name is known, in the order in which they are tried. */
typedef enum { BY_METER, BY_UNIT, BY_WORD, BY_QUANTITY, BY_BEING_THERE, CLUES } clue;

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

static int first_match(const wy_interval_layout *layout, const char *const *names, const char *pattern)
{
    for (int i = 0; names[i]; i++)
        if (i != layout->time && g_ascii_isalpha(*names[i]) && wy_fits(pattern, names[i]))
            return i;
    return WY_NO_COLUMN;
}

static bool find_time(wy_interval_layout *layout, const char *const *names, GError **error)
{
    const wy_file_keys *keys = &layout->file->keys;
    layout->time = keys->start          ? WY_NO_COLUMN
                   : layout->has_header ? wy_time_column_among(names, keys->timezone, false)
                                        : 0;
    if (!keys->start && keys->time && !find_named(names, keys->time, &layout->time, error))
        return false;
    layout->time_heading =
        layout->time == WY_NO_COLUMN ? wy_time_heading_of(WY_NAMES(""), 0) : wy_time_heading_of(names, layout->time);
    if (layout->time != WY_NO_COLUMN || keys->start)
        return true;
    return wy_fail(error, "no column is named like a time; name it with %s%s", wy_setting(keys->lead, "time").text,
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
        return strpbrk(name, "eE") && wy_fits("^(_?(read.?)?value|reading)$", name);
    if (sign == BY_QUANTITY)
        return (*column->quantities)->words && wy_fits((*column->quantities)->words, name);
    if (sign == BY_UNIT)
        return wy_interval_unit(column, name) != NULL;
    /* A line such as `Date of export,2024-01-31` is no header. */
    return *name && (!layout->has_header || (!g_ascii_isdigit(*name) && !wy_fits(NO_VALUES, name)));
}

static bool may_hold_values(const wy_interval_layout *layout, int column)
{
    return column != layout->time && column != layout->id && column != layout->unit && column != layout->length &&
           !wy_is_time_part(&layout->time_heading, column);
}

/* Of several columns, the one that the headings mark as the main one; or WY_NO_COLUMN. */
static int main_among(const char *const *names, const GArray *columns)
{
    static const char *const pairs[][2] = {
        {"import|consum|deliver|usage|from.?grid|purchas", "export|receiv|feed.?in|generat|produc|to.?grid"},
        {"day.?ahead", "intraday"},
        {"^lb?mp", "losses|congestion"},
    };
    for (size_t pair = 0; pair < G_N_ELEMENTS(pairs); pair++) {
        int found = WY_NO_COLUMN, others = 0;
        for (guint i = 0; i < columns->len; i++) {
            int column = g_array_index(columns, int, i);
            if (wy_fits(pairs[pair][1], names[column]))
                others++;
            else if (wy_fits(pairs[pair][0], names[column]))
                found = column;
        }
        if (found != WY_NO_COLUMN && others + 1 == (int)columns->len)
            return found;
    }
    return WY_NO_COLUMN;
}

static bool find_value(wy_interval_layout *layout, const char *const *names, const wy_interval_column *column,
                       int *index, GError **error)
{
    if (column->name)
        return find_named(names, column->name, index, error);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    for (int sign = 0; sign < CLUES && !found->len; sign++)
        for (int i = 0; names[i] && found->len < MOST_LISTED; i++)
            if (may_hold_values(layout, i) && shows(layout, column, names[i], (clue)sign))
                g_array_append_val(found, i);
    const int *columns = (const int *)found->data;
    *index = found->len == 1 ? *columns : found->len < MOST_LISTED ? main_among(names, found) : WY_NO_COLUMN;
    if (*index != WY_NO_COLUMN) {
        layout->passed_over = found->len > 1 ? columns[*columns == *index] : layout->passed_over;
        return true;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", wy_excerpt_of(names[columns[i]]).text);
    wy_setting_name option = wy_setting(layout->file->keys.lead, "column");
    if (list->len)
        return wy_fail(error, "the values could be in any of %s; choose one with %s", list->str, option.text);
    if (shares_rows(layout->file))
        return wy_fail(error, "no column is named as the meter %s; set its %s", column->meter, option.text);
    return wy_fail(error, "there is no column of values beside the times; check that it is the right file");
}

/* Unless the user's names say that the columns are meters. */
static bool has_day_rows(wy_interval_layout *layout, const char *const *names)
{
    const wy_interval_file *file = layout->file;
    if (file->keys.start || shares_rows(file) || file->columns->name ||
        (file->columns->meter && g_strv_contains(names, file->columns->meter)))
        return false;
    layout->day = wy_day_columns_among(names, layout->has_header);
    return layout->day.per_day;
}

/* The date stands before the readings, whose own headings may look like times. */
static bool find_day(wy_interval_layout *layout, const char *const *names, GError **error)
{
    g_autofree const char **before = g_new0(const char *, (size_t)layout->day.first + 1);
    for (size_t i = 0; i < layout->file->column_count; i++)
        layout->values[i] = layout->day.first;
    memcpy(before, names, (size_t)layout->day.first * sizeof *names);
    /* MISO's file of one day has its date above the header. */
    if (!layout->file->keys.time && g_strv_equal(before, WY_NAMES("Node", "Type", "Value"))) {
        layout->time = WY_NO_COLUMN;
        return true;
    }
    return find_time(layout, before, error);
}

bool wy_interval_find_columns(void *data, const char *const *names, GError **error)
{
    wy_interval_layout *layout = data;
    const wy_interval_file *file = layout->file;
    layout->id = layout->unit = layout->length = layout->passed_over = WY_NO_COLUMN;
    if (!(has_day_rows(layout, names) ? find_day : find_time)(layout, names, error) ||
        (file->keys.id_column && !find_named(names, file->keys.id_column, &layout->id, error)))
        return false;
    if (!shares_rows(file))
        layout->unit = first_match(layout, names, "^(" WY_UNIT_HEADINGS ")$");
    layout->is_unit_doubtful = !shares_rows(file) && layout->unit == WY_NO_COLUMN;
    if (layout->is_unit_doubtful)
        layout->unit = first_match(layout, names, "^read(ing)?.?type$");
    if (layout->time != WY_NO_COLUMN && !layout->day.per_day)
        layout->length =
            first_match(layout, names, "^(hours|duration.*|interval[ _(]*(length|duration|min|sec|hours).*)$");
    for (size_t i = 0; i < file->column_count; i++) {
        const wy_interval_column *column = &file->columns[i];
        layout->flags[i] = WY_NO_COLUMN;
        if ((!layout->day.per_day && !find_value(layout, names, column, &layout->values[i], error)) ||
            (column->flag_column && !find_named(names, column->flag_column, &layout->flags[i], error)))
            return false;
        if (layout->values[i] == layout->time)
            return wy_fail(error, "\"%s\" is the column of times; name another with %s",
                           wy_excerpt_of(names[layout->time]).text, wy_setting(file->keys.lead, "column").text);
        layout->length = layout->length == layout->values[i] ? WY_NO_COLUMN : layout->length;
        layout->unit = layout->unit == layout->values[i] ? WY_NO_COLUMN : layout->unit;
    }
    return true;
}
