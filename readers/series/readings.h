/* One column of a file of intervals: a meter's export, hourly prices, the grid's intensity.
 * docs/model/tariffs.md lists the layouts. */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"
#include "readers/series/quantity.h"

enum { WY_MOST_READINGS = 20000000 };

typedef struct {
    wy_axis axis;     /* from the first row to the end of the last; the last step may be short */
    size_t count;     /* of those steps */
    double *values;   /* NAN where a row or its value is missing */
    wy_tick borrowed; /* how much of the period that they were laid on came from other dates */

    size_t intervals, missing; /* of the file: filling and laying leave them alone */
    wy_label spread_from;      /* "1d" or "month" if they vary in length, and so lie on shorter steps; else empty */

    char *path, *sha256;
    char *column;         /* NULL if the file has no header */
    const wy_unit *unit;  /* as written */
    bool is_unit_assumed; /* neither the keys nor the file stated it */
} wy_readings;

/* Reads the values in the own unit of `quantity`, and leaves their gaps. Rows may come in any order. It fails unless
 * some value was read. `notes` receives warnings. */
wy_readings *wy_readings_read(const wy_file_keys *keys, const wy_quantity *quantity, wy_result *notes, GError **error);
void wy_readings_free(wy_readings *readings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_readings, wy_readings_free)

/* Returns the greatest common divisor. */
static inline wy_tick wy_common_divisor(wy_tick a, wy_tick b)
{
    return b ? wy_common_divisor(b, a % b) : a;
}

/* How many of the file's intervals so many steps make, before the readings are laid on a period. */
int64_t wy_readings_intervals(const wy_readings *readings, size_t steps);

/* Finds the next run of missing values, [*from, *to), at or after `*to`, which starts at 0. */
bool wy_readings_next_gap(const wy_readings *readings, size_t *from, size_t *to);

/* Fills every gap, unless `fill` is WY_FILL_NONE. A gap at an end takes the nearest value. */
void wy_readings_fill(wy_readings *readings, wy_fill fill);

/* Cuts or extends the readings to cover `period`. A time that they lack takes the value of the same local time and
 * weekday, at the nearest date of the year that they have. It fails if they
 * have no such date within a week. */
bool wy_readings_lay(wy_readings *readings, const wy_period *period, GError **error);
