/* The figures, tables and series of what the utility sees. */
#pragma once

#include "facility/grid/grid.h"
#include "facility/plant/totals.h"
#include "scheduler/figures/causes.h"

extern const wy_term wy_grid_terms[], wy_contract_terms[], wy_rule_terms[], wy_grid_series_terms[];

/* Sets `grid.*` but for the contract and the rules, and `grid_monthly`. `billed` is the load at the meter. */
void wy_report_grid(const wy_grid_load *load, const wy_billed_load *billed, wy_result *result);

/* Adds the series of the meter, the contract and the stores, at the step of the result's axis. */
bool wy_report_grid_series(const wy_grid_load *load, wy_result *result, GError **error);

/* How near a load comes to its contract, step by step. The headroom is NAN if its demand is unknown. */
wy_margin wy_contract_margin(const wy_contract *contract, const wy_billed_load *billed);

/* Sets `grid.contract.*`, if there is a contract. With `warns`, it also warns if the load passes it. */
void wy_report_contract(const wy_contract *contract, const wy_billed_load *billed, bool warns, wy_result *result);

/* Sets LEAD+capacity_kw, +headroom_kw and +hours_above, which the caller has declared. `unknown` says why the last two
 * may be absent. */
void wy_report_margin(wy_margin margin, const char *lead, const char *unknown, wy_result *result);

/* What made a gauge's worst case, as a phrase such as "a save"; "" if that is not known. `causes` may be NULL. */
const char *wy_worst_cause(const wy_grid_load *load, const wy_gauge *gauge, const wy_causes *causes);

/* Sets `grid.rules.*`, the table `grid_rules` and the curve `grid_excerpt`, if there are rules. `causes` is NULL for a
 * load that no scheduler made. */
void wy_report_rules(const wy_grid_load *load, const wy_causes *causes, wy_result *result);

/* Sets what is known of a built-in rule without a load, and warns of how far it can be relied on. */
void wy_report_rule_notes(const wy_rule *rule, wy_result *result);
