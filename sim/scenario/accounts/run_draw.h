/* The one rule by which a run is billed, whether it is under way or stored. */
#pragma once

#include "facility/accounts/billed_load.h"

/* What the site of `run` draws, going by its figures. `facility_kw` is NULL without a plant. The draw borrows the
 * series, which are at `step`, and the zone. A draw of IT alone adds a warning to `result`. */
wy_billed_load wy_run_draw(const wy_result *run, const wy_period *period, wy_tick step, const double *it_kw,
                           const double *facility_kw, wy_result *result);
