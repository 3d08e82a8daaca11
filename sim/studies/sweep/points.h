/* The table `points` of a sweep's result: the varied keys, and the figures that people look at first. */
#pragma once

#include "sim/studies/seed_mean.h"
#include "sim/studies/sweep/figure_list.h"

/* So many points can stand side by side, with many figures under each. */
enum { WY_FEW_POINTS = 8 };

/* The figures for the table, as wy_surveyed: those `wanted` (which may be NULL) and the usual ones. Sets `sweep.keys`
 * and `sweep.shown`, and warns of a wanted figure that no run has as a number. The caller frees the list. */
GPtrArray *wy_points_choose(const wy_survey *survey, const wy_grid *grid, char *const *wanted, wy_result *result);

/* Adds the table, with only its keys so far. A key whose values are all numbers has a column of numbers. */
wy_frame *wy_points_begin(const wy_grid *grid, const GPtrArray *chosen, wy_result *result);

/* Fills in the next row from the estimates of all the survey's figures. */
void wy_points_add(wy_frame *table, const GPtrArray *chosen, const wy_seed_mean *estimates);

/* The result of wy_sweep_merge() for people, in the manner of output/terminal/terminal.h. */
char *wy_terminal_sweep(const wy_result *result, bool styled);
