/* How a run's load stood to its power budget. */
#pragma once

#include "facility/load/excess.h"
#include "sim/run/supply.h"

extern const wy_term wy_budget_event_terms[];

/* If the site has a budget, and once the supply has run: sets the excess, `power_budget.deepest.*` and the series
 * `budget_kw`. `ticks` is the excess that the 0.1 s pass found. */
bool wy_report_budget(const wy_supply *supply, const wy_it_load *it, wy_excess ticks, wy_result *result,
                      GError **error);
