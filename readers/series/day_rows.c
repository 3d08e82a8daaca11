/* Tables with a row for each day, and a column for each of its hours or shorter intervals. */
#include <math.h>
#include <string.h>

#include "readers/series/parts.h"

#define UNIT "[ _([]*([kM]?Wh?)?[]) _]*"
#define NUMBERED "^" UNIT "(he|hb|h|hr|hour|hh|period|interval|int|sp|value|val|v|qh)?[ _]*(ending|beginning)?[ _]*"
#define SLOT \
    NUMBERED "(?<hour>\\d{1,3})(:(?<minute>\\d\\d)(:00)?)?[ ]*(?<half>[ap]m)?(?<extra>[x*ab]| ?dst)?([ ]*-[ " \
             "]*\\d\\d?(:\\d\\d)*( ?[ap]m)?)?" UNIT "$"

enum { LEAST_COLUMNS = 24, MOST_COLUMNS = 1500, NO_SLOT = -1, EXTRA_SLOT = -2 };

/* The number of a heading, or if it is a time its minutes from midnight. */
static int slot_of(const GRegex *form, const char *name, bool *is_time)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, name, 0, &match))
        return NO_SLOT;
    g_autofree char *hour = g_match_info_fetch_named(match, "hour"),
                    *minute = g_match_info_fetch_named(match, "minute");
    g_autofree char *half = g_match_info_fetch_named(match, "half"), *extra = g_match_info_fetch_named(match, "extra");
    if (extra && *extra && g_ascii_tolower(*extra) != 'a')
        return EXTRA_SLOT;
    int number = (int)g_ascii_strtoll(hour, NULL, 10);
    if (half && *half)
        number = number % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
    *is_time = (minute && *minute) || (half && *half);
    return *is_time ? number * 60 + (minute ? (int)g_ascii_strtoll(minute, NULL, 10) : 0) : number;
}

/* Of `count` even slots, how many make a day: all, or all but an hour's. 0 if neither does. */
static int slots_a_day(int count)
{
    int per_hour = count / 24;
    return per_hour && 60 % per_hour == 0 && (count % 24 == 0 || count % 24 == per_hour) ? 24 * per_hour : 0;
}

/* The headings count up from 0 or 1, or go round the clock from midnight or one step after it. */
static wy_day_columns run_from(const GRegex *form, const char *const *names, int first, int least)
{
    bool is_time = false;
    int start = slot_of(form, names[first], &is_time), step = 1, count = 1, end = first + 1, first_extra = 0;
    for (int slot;
         start >= 0 && names[end] && end < MOST_COLUMNS && (slot = slot_of(form, names[end], &(bool){0})) != NO_SLOT;
         end++) {
        step = is_time && count == 1 ? slot - start : step;
        int expected = start + count * step;
        bool follows = slot == expected || (is_time && expected == 24 * 60 && (slot == 0 || slot == expected - 1));
        count += follows;
        if (!follows && slot != EXTRA_SLOT && !(is_time && slot > 0 && slot <= 4 * 60))
            break;
        first_extra = follows || first_extra ? first_extra : end;
    }
    int per_day = slots_a_day(count), extra = end - first - per_day;
    bool starts_day =
        is_time ? (start == 0 || start == step) && step * per_day == 24 * 60 : start >= 0 && start <= least;
    return starts_day && per_day && (extra == 0 || (extra == per_day / 24 && first_extra + extra <= end))
               ? (wy_day_columns){first, end, per_day, first_extra ? first_extra : first + per_day, !first_extra}
               : (wy_day_columns){0};
}

wy_day_columns wy_day_columns_among(const char *const *names, bool has_header)
{
    wy_day_columns found = {0};
    int width = (int)g_strv_length((GStrv)names);
    if (width <= LEAST_COLUMNS)
        return found;
    g_autoptr(GRegex) form = g_regex_new(SLOT, G_REGEX_CASELESS, 0, NULL);
    for (int first = 1;
         !found.per_day && first + LEAST_COLUMNS <= width && first < LEAST_COLUMNS && (has_header || first == 1);
         first++)
        found = run_from(form, names, first, has_header ? 1 : 2);
    return found;
}

static bool add(wy_interval_reader *r, wy_batch *batch, wy_tick utc, double value, GError **error)
{
    if (!wy_interval_add_row(r, batch, (wy_interval_row){utc, WY_DAY / r->layout.day.per_day, wy_table_line(r->table)},
                             error))
        return false;
    r->columns[batch->first].values[batch->count - 1] = value;
    return true;
}

/* Each column is a time on the clock. `values` has those of the day's columns, less any for a repeated hour. */
static bool add_by_clock(wy_interval_reader *r, wy_batch *batch, const wy_zone *zone, wy_tick day, const double *values,
                         GError **error)
{
    int per_day = r->layout.day.per_day;
    for (int i = 0; i < per_day; i++) {
        wy_tick local = day + i * (WY_DAY / per_day), utc = wy_zone_to_utc(zone, local);
        bool is_skipped = utc + wy_zone_offset(zone, utc) != local;
        if (is_skipped && !isnan(values[i]) && values[i] != 0)
            return wy_fail_row(error, r->table,
                               "the clocks of %s skip an hour on this day, and the row has readings for it; if the "
                               "file keeps standard time, state its zone as an offset such as -05:00",
                               wy_zone_name(zone));
        if (!is_skipped && !add(r, batch, utc, values[i], error))
            return false;
    }
    return true;
}

/* The columns hold the day's intervals in turn, then those of a repeated hour: `at` is the place in that order. */
static int column_at(wy_day_columns day, int at)
{
    int extra = day.end - day.first - day.per_day;
    return at >= day.per_day ? day.first_extra + at - day.per_day
                             : day.first + at + (day.first + at < day.first_extra ? 0 : extra);
}

/* The readings follow each other, with those of a repeated hour after `repeat_at` of the others. A day of 23 hours
 * `skips_empty` cells, wherever they stand. */
static bool add_in_turn(wy_interval_reader *r, wy_batch *batch, wy_tick utc, int repeat_at, const double *values,
                        bool skips_empty, GError **error)
{
    wy_day_columns day = r->layout.day;
    int count = day.end - day.first, extra = count - day.per_day;
    for (int i = 0; i < count; i++) {
        double value = values[i < repeat_at ? i : i < repeat_at + extra ? day.per_day + i - repeat_at : i - extra];
        if (!isnan(value) && !add(r, batch, utc, value, error))
            return false;
        utc += isnan(value) && skips_empty ? 0 : WY_DAY / day.per_day;
    }
    return true;
}

bool wy_interval_read_day(wy_interval_reader *r, wy_batch *batch, const wy_moment *moment, GError **error)
{
    if (moment->time_of_day_us)
        return wy_fail_cell(error, r->table, r->layout.time,
                            "is no day's start, though the headings are those of a day's intervals; write dates, or "
                            "name one column with %s",
                            wy_setting(r->file->keys.lead, "column").text);
    wy_day_columns day = r->layout.day;
    const wy_zone *zone = moment->clock;
    wy_tick midnight = wy_moment_utc(moment), offset = wy_zone_offset(zone, midnight), step = WY_DAY / day.per_day;
    wy_tick local = zone ? wy_floor_div(midnight + offset, WY_DAY) * WY_DAY : midnight;
    wy_tick length = wy_zone_to_utc(zone, local + WY_DAY) - midnight;
    double values[MOST_COLUMNS] = {0};
    int filled = 0, repeat_at = 0;
    bool has_extra = false;
    for (int i = 0; i < day.end - day.first; i++) {
        if (!wy_interval_read_value(r, batch->first, column_at(day, i), &values[i], error))
            return false;
        values[i] = i >= day.per_day && length <= WY_DAY && values[i] == 0 ? NAN : values[i];
        filled += !isnan(values[i]);
        has_extra |= i >= day.per_day && !isnan(values[i]);
    }
    if (has_extra && length <= WY_DAY)
        return wy_fail_row(
            error, r->table,
            "the row has 25 hours, but the clocks of %s do not go back on this day; state the file's time zone",
            wy_zone_name(zone));
    while (repeat_at < day.per_day && (day.counts_on || wy_zone_offset(zone, midnight + repeat_at * step) == offset))
        repeat_at++;
    if (length != WY_DAY && (filled * step == length || has_extra))
        return add_in_turn(r, batch, midnight, repeat_at, values, !has_extra, error);
    return add_by_clock(r, batch, zone, local, values, error);
}
