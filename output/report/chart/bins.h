/* A series made short enough to draw. */
#pragma once

#include "core/result.h"
#include "output/report/chart/chart.h"

/* Appends a point for each bin of [from, to), which count from the axis' start and lie on its steps: the mean of
 * `mean`, the least of `low` and the most of `high`. The last two may be NULL. Returns the bins' length, a round one if
 * the step allows. */
wy_tick wy_bin_series(const wy_axis *axis, wy_tick from, wy_tick to, const double *mean, const double *low,
                      const double *high, GArray *points);

/* Gives the chart a cell for each local day and hour, or for several days together if there are too many. It gets none
 * if the step is over an hour or the period under two days. */
void wy_bin_hours(const wy_axis *axis, const wy_zone *zone, const double *values, wy_chart *chart);
