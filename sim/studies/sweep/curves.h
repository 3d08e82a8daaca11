/* The points of a sweep in the order in which charts need them. */
#pragma once

#include "sim/studies/sweep/grid.h"

/* Beside the whole table `points`, adds the curve `against.KEY` for each key that has several values. */
void wy_add_sweep_curves(const wy_grid *grid, const wy_frame *points);
