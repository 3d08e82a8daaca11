/* The phases of a contract, as `grid.contract` and a tariff's own `contract` list them. */
#pragma once

#include "core/keys/keys.h"
#include "facility/grid/contract.h"

extern const wy_section wy_phase_section;

/* Replaces `contract` with the phases of a bound list, unless that is unset. Dates are local to `zone`. */
bool wy_contract_from_keys(wy_items stated, const wy_zone *zone, wy_contract *contract, GError **error);

/* Where a scenario, bound or not, states its contract; NULL if it does not. */
const wy_yaml *wy_contract_within(const wy_yaml *scenario);
