/* The table `points` of a sweep's result: the varied keys, and the figures that people look at first. */
#pragma once

#include "sim/studies/seed_mean.h"
#include "sim/studies/sweep/figure_list.h"

/* Returns the wy_listed_figure for each column of the table: those `wanted` (which may be NULL), then the usual ones.
 * Sets `sweep.keys` and `sweep.shown`, and warns of a wanted figure that no run has as a number. The caller frees the
 * list. */
GPtrArray *wy_points_choose(const wy_figure_list *list, const wy_sweep_grid *grid, char *const *wanted,
                            wy_result *result);

/* Adds the table, with only its keys so far. A key whose values are all numbers has a column of numbers. */
wy_frame *wy_points_begin(const wy_sweep_grid *grid, const GPtrArray *chosen, wy_result *result);

/* Fills in the next row. `estimates` has an entry for each figure of the wy_figure_list. */
void wy_points_add(wy_frame *table, const GPtrArray *chosen, const wy_seed_mean *estimates);

/* Once the table is complete, adds for charts the curve `against.KEY` for each key that has several values. */
void wy_add_sweep_curves(const wy_sweep_grid *grid, const wy_frame *points);

/* Once the table is complete, and if a key has several values, sets `sweep.lead` and `sweep.lead_key`: the curve that
 * comes first. Its figure is the first of those `wanted`, or else the outermost peak or another that differs. */
void wy_points_choose_lead(const wy_sweep_grid *grid, const wy_frame *points, char *const *wanted);
