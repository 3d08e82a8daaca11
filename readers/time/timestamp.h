/* Dates and times as people and programs write them. */
#pragma once

#include "core/calendar.h"

/* How to read 01/02/2024. */
typedef enum { WY_DATES_UNSTATED = -1, WY_DAY_FIRST, WY_MONTH_FIRST } wy_date_order;
/* "day-first", "month-first", NULL */
extern const char *const wy_date_order_names[];

#define WY_MICROSECONDS_PER_TICK 100000
/* Spreadsheets count days from 1899-12-30, and save that number for a date that has lost its format. */
#define WY_SERIAL_DATE_1970 25569

/* Reads a date, with or without a time and a UTC offset, as the tick since 1970-01-01T00:00Z. Without an offset it
 * is a time in `zone`. A date whose parts could be swapped is refused unless `order` is stated.
 * The message names no place. */
bool wy_timestamp_parse(const char *text, const wy_zone *zone, wy_date_order order, wy_tick *utc, GError **error);

/* A timestamp that has been read. */
typedef struct {
    int64_t utc_us;
    const wy_zone *clock;   /* the zone whose clocks show it; NULL if it has an offset of its own */
    int64_t time_of_day_us; /* as it was written, so 24:00 is a whole day */
    bool is_skipped;        /* the clocks jump over it, and utc_us is the moment at which they do */

    /* Only a wy_times sets these. */
    wy_tick repeat; /* how much later the clocks show it again, or 0 */
    wy_tick length; /* of the interval that the cell names, as a range or a numbered hour does; or 0 */
    bool is_end;    /* of that interval, and not its start */
} wy_moment;

/* The same for one of a column of dates. While `*order` is unstated, a date that can be read only one way sets it, and
 * so binds the dates that follow. Messages name the setting date_order after `lead`, as wy_setting does. */
bool wy_timestamp_read(const char *text, const wy_zone *zone, wy_date_order *order, const char *lead, wy_moment *moment,
                       GError **error);

/* The tick, counted from 1970 in UTC, in which the moment falls. */
static inline wy_tick wy_moment_utc(const wy_moment *moment)
{
    return wy_floor_div(moment->utc_us, WY_MICROSECONDS_PER_TICK);
}

/* Returns how much later the clocks of `zone` show the same time as at `utc`, because they are set back; or 0. */
wy_tick wy_clock_repeat(const wy_zone *zone, wy_tick utc);
