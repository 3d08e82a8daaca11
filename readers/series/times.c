/* The time of a row: a date, a date and a time in two columns, a count since 1970, or its place in the file. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/excerpt.h"
#include "readers/series/local.h"
#include "readers/series/parts.h"

/* Seconds since 1970, from 1980 to 2199. */
#define LEAST_EPOCH_S 315532800.0
#define MOST_EPOCH_S 7258118400.0

static bool read_epoch(const wy_table *table, int column, wy_tick *utc, GError **error)
{
    double number;
    if (!wy_table_number(table, column, &number, NULL))
        return wy_fail_cell(error, table, column,
                            "is no time; fix the cell, or remove the row if it holds totals or units");
    double seconds = number < MOST_EPOCH_S ? number : number / 1000;
    if (seconds < LEAST_EPOCH_S || seconds >= MOST_EPOCH_S)
        return wy_fail_cell(error, table, column,
                            "is neither a date nor seconds or milliseconds since 1970; write it like 2018-01-31 14:30, "
                            "and format a spreadsheet's serial dates as dates");
    *utc = llround(seconds * WY_SECOND);
    return true;
}

/* A bare value has only its place to date it, so a line that is skipped would move every later one. */
static bool check_place(const wy_interval_layout *layout, const wy_table *table, const wy_interval_row *row,
                        GError **error)
{
    static const char *const like_a_value = "^\\[?(inf|n/?a|null|none)\\]?$|\\d[.,]\\d|^\\PL*$";
    const char *const *names = wy_table_names(table);
    if (names[1] && *names[1])
        return true;
    if (!row->index && layout->has_header && g_regex_match_simple(like_a_value, names[0], G_REGEX_CASELESS, 0))
        return wy_fail(error,
                       "%s: \"%s\" could be a heading or the first value; write a number, nan, or a unit such as kW",
                       layout->file->path, wy_excerpt_of(names[0]).text);
    if (row->index && row->line > layout->last_line + 1)
        return wy_fail(error,
                       "%s:%" PRId64 ": the line holds no value; write nan if one is missing, or remove the line",
                       layout->file->path, layout->last_line + 1);
    return true;
}

static bool count_time(wy_interval_layout *layout, const wy_table *table, wy_interval_row *row, GError **error)
{
    if (!check_place(layout, table, row, error))
        return false;
    layout->last_line = row->line;
    row->utc = layout->file->start_utc + (wy_tick)row->index * layout->file->step;
    return wy_seconds(row->utc) < MOST_EPOCH_S ||
           wy_fail_row(error, table, "the row falls after %d; check the start and the step", WY_LAST_YEAR);
}

static bool read_date(const wy_interval_layout *layout, wy_table *table, int column, const char *text,
                      wy_interval_row *row, GError **error)
{
    const wy_zone *zone = wy_interval_zone(layout);
    int64_t utc_us;
    if (!wy_table_timestamp_of(table, column, text, zone, layout->file->date_order, &utc_us, error))
        return false;
    row->utc = wy_floor_div(utc_us, WY_MICROSECONDS_PER_TICK);
    row->repeat = wy_local_repeat(text, zone, row->utc);
    return true;
}

/* Grid operators number a day's hours by their ends. It is the start that the clocks are sure to show. */
static bool read_numbered_hour(const wy_interval_layout *layout, wy_table *table, wy_interval_row *row, GError **error)
{
    int hour = (int)g_ascii_strtoll(wy_table_text(table, layout->time), NULL, 10) - layout->names_end;
    if (hour < 0 || hour > 23)
        return wy_fail_cell(
            error, table, layout->time,
            "is no hour of the day; number them from 0 to 23, or from 1 to 24 under \"Hour ending\", and "
            "write an hour that the clocks repeat twice");
    g_autofree char *text = g_strdup_printf("%s %02d:00", wy_table_text(table, layout->date), hour);
    if (!read_date(layout, table, layout->date, text, row, error))
        return false;
    row->utc += layout->names_end ? WY_HOUR : 0;
    return true;
}

static void note_midnight(wy_interval_layout *layout, const char *text)
{
    const char *colon = strchr(text, ':'), *hour = colon;
    if (!colon || !g_str_has_prefix(colon, ":00"))
        return;
    while (hour > text && g_ascii_isdigit(hour[-1]))
        hour--;
    int64_t number = g_ascii_strtoll(hour, NULL, 10);
    layout->has_hour_0 |= number == 0;
    layout->has_hour_24 |= number == 24;
}

bool wy_interval_time(wy_interval_layout *layout, wy_table *table, wy_interval_row *row, GError **error)
{
    if (layout->file->is_bare)
        return count_time(layout, table, row, error);
    const char *text = wy_table_text(table, layout->time);
    size_t digits = strspn(text, "0123456789");
    if (layout->date != WY_NO_COLUMN && digits && digits <= 2 && !text[digits] &&
        strcasestr(wy_table_names(table)[layout->time], "hour"))
        return read_numbered_hour(layout, table, row, error);
    note_midnight(layout, text);
    bool needs_date = layout->date != WY_NO_COLUMN && text[digits] == ':';
    if (!needs_date && digits != strlen("20180131") && !wy_table_is_date(table, layout->time))
        return read_epoch(table, layout->time, &row->utc, error);
    g_autofree char *joined = needs_date ? g_strjoin(" ", wy_table_text(table, layout->date), text, NULL) : NULL;
    return read_date(layout, table, joined ? layout->date : layout->time, joined ? joined : text, row, error);
}
