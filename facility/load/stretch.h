/* A stretch of a load on its way to the utility meter, and the sums, ranges and swings that stages take of it. */
#pragma once

#include "core/clock.h"

/* The ticks [from, to) of a period, as samples of one `step`: a tick, or a minute of which the last may be short.
 * `from` is a whole minute. */
typedef struct {
    double *kw;
    wy_tick from, to, step;
} wy_stretch;

static inline size_t wy_stretch_count(wy_stretch stretch)
{
    return (size_t)wy_steps(stretch.to - stretch.from, stretch.step);
}

typedef struct {
    double least, most;
} wy_extent;

static inline wy_extent wy_extent_of_both(wy_extent one, wy_extent other)
{
    return (wy_extent){MIN(one.least, other.least), MAX(one.most, other.most)};
}

typedef struct {
    wy_extent extent;
    double sum; /* with the same bits on every processor */
} wy_summary;

/* Of `count` (> 0) values, in one pass. */
wy_summary wy_summary_of(const double *values, size_t count);

static inline wy_extent wy_extent_of(const double *values, size_t count)
{
    return wy_summary_of(values, count).extent;
}

static inline double wy_sum_of(const double *values, size_t count)
{
    return wy_summary_of(values, count).sum;
}

#define WY_SWING_SCRATCH(count) (2 * (size_t)(count) + 16)

/* Returns the maximum less the minimum of each `window` consecutive values, of which there are `count` - `window` + 1
 * (> 0). They lie in `scratch`, which has room for WY_SWING_SCRATCH(count). */
const double *wy_sliding_swings(const double *values, size_t count, size_t window, double *scratch);

/* The largest of those swings, or `so_far` if that is larger. A `window` is at most 600 values, and fewer values than
 * that count as one window. */
double wy_largest_swing(const double *values, size_t count, size_t window, double so_far);
