/* Arrays of one value for each step from the period's start. The last step may be short. */
#pragma once

#include "core/result.h"

/* Returns `count` zeros, which the caller frees with g_free. Fails if memory runs out. */
double *wy_series_new(size_t count, GError **error);

/* The length of step `index` in a period of `length` ticks: `step`, or less for the last one. */
static inline wy_tick wy_step_ticks(size_t index, wy_tick step, wy_tick length)
{
    return MIN(step, length - (wy_tick)index * step);
}

/* Records that a level, such as the number of busy nodes, changes by `change` at the tick `at`. `edges` starts as
 * zeros, and has two more entries than there are steps. Each call takes constant time. */
static inline void wy_edges_jump(double *edges, wy_tick step, wy_tick at, double change)
{
    uint64_t index = (uint64_t)at / (uint64_t)step;
    double late = change * (double)(at - (wy_tick)index * step);
    edges[index] += change * (double)step - late;
    edges[index + 1] += late;
}

/* Once all changes are recorded, overwrites `edges` with the level's mean in each step. The level must have returned to
 * zero by `length`. */
void wy_edges_integrate(double *edges, wy_tick step, wy_tick length);

/* How several fine steps become one coarse step. */
typedef enum { WY_MEAN, WY_MINIMUM, WY_MAXIMUM } wy_aggregate;

/* Turns `values`, one for each `fine` step, into a new series with one for each `coarse` step (a multiple of `fine`).
 * Means are weighted by time. The caller frees it. */
double *wy_series_downsample(const double *values, wy_tick fine, wy_tick coarse, wy_tick length, wy_aggregate aggregate,
                             GError **error);

/* Adds the series `*values`, at `fine` steps, to the result, and returns the result's array. If `fine` is the step of
 * the result's axis, the result takes the array and `*values` becomes NULL; otherwise it gets a downsampled copy. */
double *wy_series_store(wy_result *result, const char *name, double **values, wy_tick fine, wy_aggregate aggregate,
                        GError **error);

/* The sum of value x ticks over [from, to). */
double wy_series_integral(const double *values, wy_tick step, wy_tick from, wy_tick to);
