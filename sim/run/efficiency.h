/* The work of a run against the energy and the money that it took. */
#pragma once

#include "sim/run/it_run.h"

extern const wy_term wy_efficiency_terms[];

/* Sets `work.per_mwh` and `.per_cost` for a site with jobs, and `work.floor_mwh` for one
 * with jobs or a floor. `cost` is the bill's total, or NAN. */
void wy_report_efficiency(const wy_site *site, const wy_it_run *run, const wy_site_load *drawn, double cost,
                          wy_result *result);
