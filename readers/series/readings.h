/* One column of a file of intervals: a meter's export, hourly prices, the grid's intensity.
 * docs/tariffs.md lists the layouts. */
#pragma once

#include "core/result.h"
#include "readers/series/quantity.h"
#include "readers/time/timestamp.h"

enum { WY_MOST_READINGS = 20000000 };

/* Which end of its interval a row's time marks. Unstated, it is the start unless the file shows otherwise. */
typedef enum { WY_STAMPS_UNSTATED = -1, WY_STAMPS_START, WY_STAMPS_END } wy_stamps;
/* "start", "end", NULL */
extern const char *const wy_stamps_names[];

typedef struct {
    const char *path;
    const wy_quantity *quantity; /* converts the values to its own unit */
    const char *column;          /* its name, or a part that only one name has; NULL for the one with such a unit */
    const char *unit;            /* NULL for the one in the column's name */
    const char *time;            /* the column of times; NULL for the first that is named like one */
    const wy_zone *zone;         /* of times with no offset, unless the column's name says UTC or GMT+8 */
    wy_date_order date_order;
    wy_stamps stamps;
    wy_tick step;      /* 0 for the median gap between rows */
    bool is_bare;      /* the file has no times: its rows follow each other at `step` */
    wy_tick start_utc; /* of bare values */
    const char *lead;  /* what messages put before the name of one of these options: "--", "tariff.prices." */
} wy_readings_spec;

/* A spec in which nothing is stated but what the arguments set. */
#define WY_READINGS_SPEC(...) \
    ((wy_readings_spec){.date_order = WY_DATES_UNSTATED, .stamps = WY_STAMPS_UNSTATED, __VA_ARGS__})

typedef struct {
    wy_axis axis;     /* from the first row to the end of the last, in whole steps */
    size_t count;     /* of those steps */
    double *values;   /* NAN where a row or its value is missing */
    wy_tick borrowed; /* how much of the period that they were laid on came from other dates */

    size_t intervals, missing; /* of the file: filling and laying leave them alone */
    wy_label spread_from;      /* "1d" or "month" if they vary in length, and so lie on shorter steps; else empty */

    char *path, *sha256;
    char *column;         /* NULL if the file has no header */
    const wy_unit *unit;  /* as written */
    bool is_unit_assumed; /* neither the spec nor the file stated it */
} wy_readings;

/* Rows may come in any order. It fails unless some value was read. */
wy_readings *wy_readings_read(const wy_readings_spec *spec, GError **error);
void wy_readings_free(wy_readings *readings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_readings, wy_readings_free)

/* Warns if the unit that `spec` states is not the one in the column's name. */
void wy_readings_doubt_unit(const wy_readings *readings, const wy_readings_spec *spec, wy_result *result);

static inline wy_tick wy_common_divisor(wy_tick a, wy_tick b)
{
    return b ? wy_common_divisor(b, a % b) : a;
}

/* How many of the file's intervals so many steps make, before the readings are laid on a period. */
int64_t wy_readings_intervals(const wy_readings *readings, size_t steps);

/* Finds the next run of missing values, [*from, *to), at or after `*to`, which starts at 0. */
bool wy_readings_next_gap(const wy_readings *readings, size_t *from, size_t *to);

/* Along a straight line, with the value before, or with zero. A gap at an end takes the nearest value. */
typedef enum { WY_FILL_NONE = -1, WY_FILL_LINEAR, WY_FILL_HOLD, WY_FILL_ZERO } wy_fill;
/* "linear", "hold", "zero", NULL */
extern const char *const wy_fill_names[];

void wy_readings_fill(wy_readings *readings, wy_fill fill);

/* Cuts or extends the readings to cover `period`. A time that they lack takes the value of the same local time and
 * weekday, at the nearest date of the year that they have. It fails if they
 * have no such date within a week. */
bool wy_readings_lay(wy_readings *readings, const wy_period *period, GError **error);
