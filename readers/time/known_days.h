/* A short cut for the timestamps of programs' logs, such as 2018-01-31T14:30:00 and 2018/01/31 14:30:00.905. Millions
 * of them fall on a few hundred days, so the calendar and the zone are asked once for each day. */
#pragma once

#include "readers/time/timestamp.h"

enum { WY_KNOWN_DAYS = 1024 };

typedef struct {
    const wy_zone *zone;
    int date;         /* as in 20180131 */
    bool is_ordinary; /* it is in the calendar, and the clocks do not change on it */
    int64_t start_utc_us;
} wy_known_day;

/* Starts as zeros. The zones that it is given must outlive it. */
typedef struct {
    wy_known_day days[WY_KNOWN_DAYS];
} wy_known_days;

/* Reads `text` as wy_timestamp_read would. Returns false if it has another form, or the clocks change that day. */
bool wy_known_days_read(wy_known_days *known, const char *text, const wy_zone *zone, wy_moment *moment);
