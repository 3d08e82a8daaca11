/* What a utility asks to see of the ticks at its meter: the largest sudden loss of load, the worst ten minutes, and the
 * spectrum. A stored result has no ticks, so a run keeps these. */
#pragma once

#include "facility/grid/grid.h"
#include "scheduler/figures/causes.h"

extern const wy_term wy_record_terms[];

/* Sets `grid.drop.*` and `grid.spectrum.*`, and the curves `grid_worst_minutes` and `grid.spectral_density`, if `load`
 * took ticks. `causes` is NULL for a load that no scheduler made. */
void wy_report_record(const wy_grid_load *load, const wy_causes *causes, wy_result *result);
