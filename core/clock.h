/* The clock: a count of 0.1 s ticks. Every interval is half open. */
#pragma once

#include <stdint.h>

#include "core/error.h"

/* A duration, or a time. Inside a simulation times count from the period's start; a time called `utc` counts from
 * 1970-01-01T00:00Z. */
typedef int64_t wy_tick;

#define WY_SECOND INT64_C(10)
#define WY_MINUTE (60 * WY_SECOND)
#define WY_HOUR (60 * WY_MINUTE)
#define WY_DAY (24 * WY_HOUR)
#define WY_WEEK (7 * WY_DAY)
/* Later than any time, yet safe to add a duration to. */
#define WY_NEVER (INT64_MAX / 4)
/* No duration or offset in any input is longer (100 years). */
#define WY_LONGEST (36525 * WY_DAY)

static inline double wy_seconds(wy_tick ticks)
{
    return (double)ticks / WY_SECOND;
}

static inline double wy_hours(wy_tick ticks)
{
    return (double)ticks / WY_HOUR;
}

/* Division that rounds down, also below zero. */
static inline int64_t wy_floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

/* How many steps cover `length`; the last may be short. */
static inline int64_t wy_steps(wy_tick length, wy_tick step)
{
    return (length + step - 1) / step;
}

/* Reads a number and a unit, such as 100ms, 0.1s, 15min, 1.5 h or 7d. It must be whole ticks, from 0 to WY_LONGEST. On
 * failure, the caller puts the file and line in front of the message. */
bool wy_duration_parse(const char *text, wy_tick *duration, GError **error);

/* A short text that is returned by value, so nothing is freed: `wy_duration_text(600).text`. */
typedef struct {
    char text[40];
} wy_label;

/* Writes a duration in the largest unit that gives a whole number: 100ms, 10s, 15min, 1h, 7d. */
wy_label wy_duration_text(wy_tick duration);
