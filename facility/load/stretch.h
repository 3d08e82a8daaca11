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

/* The least and the greatest of `count` (> 0) values. */
wy_extent wy_extent_of(const double *values, size_t count);

/* Their sum, with the same bits on every processor. */
double wy_sum_of(const double *values, size_t count);

/* Returns the maximum less the minimum of each `window` consecutive values, of which there are `count` - `window` + 1
 * (> 0). They lie in `scratch`, which has room for 4 x `count`. */
const double *wy_sliding_swings(const double *values, size_t count, size_t window, double *scratch);

/* The largest of those swings, or `so_far` if that is larger. A `window` is at most 600 values, and fewer values than
 * that count as one window. */
double wy_largest_swing(const double *values, size_t count, size_t window, double so_far);
