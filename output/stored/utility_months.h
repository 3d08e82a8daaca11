/* Peak, energy and load factor by month and year, for the utility's load data. */
#pragma once

#include "core/result.h"

/* Adds `utility_months`, `utility_years` and the period's totals to `data`. `own` is the run's table of months, which
 * gives the energy and the peak minute whatever step it stored, and `kw` its series at the same boundary. */
void wy_utility_add_months(const wy_result *run, const wy_frame *own, const double *kw, wy_result *data);
