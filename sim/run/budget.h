/* How a run's load stood to its power budget. */
#pragma once

#include "facility/load/excess.h"
#include "sim/run/supply.h"

extern const wy_term wy_budget_event_terms[];

/* Where to hand the IT load's ticks: `*excess`, which it sets, if the site promises that no tick passes its budget,
 * and otherwise the supply's own sink. */
wy_tick_sink *wy_budget_sink(const wy_supply *supply, wy_excess_sink *excess);

/* If the site has a budget, and once the supply has run: sets the excess, `power_budget.deepest.*` and the series
 * `budget_kw`. `ticks` is what that sink found. */
bool wy_report_budget(const wy_supply *supply, const wy_it_load *it, wy_excess ticks, wy_result *result,
                      GError **error);
