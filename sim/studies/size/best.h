/* Sizes a key once for each value of some others, and picks the one whose answer does best by a figure. */
#pragma once

#include "sim/studies/size/spec.h"
#include "sim/studies/sweep/grid.h"

enum { WY_MOST_OPTIONS = 100 };

/* `spec` has a `best_figure`. The result is that of the best point's search, with the table `options` of them all. If
 * no point has an answer, it is that of the first. */
wy_result *wy_size_best(const wy_size_spec *spec, const wy_sweep_grid *grid, const wy_workers *workers, GError **error);
