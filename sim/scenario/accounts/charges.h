/* The lists `energy` and `demand` of the YAML form of a tariff. */
#pragma once

#include "core/keys/keys.h"
#include "facility/accounts/tariff/tariff.h"

#define WY_MONEY .min = -1e12, .max = 1e12

extern const wy_section wy_energy_section, wy_demand_section;

/* Replaces `charges` with those of a bound list, unless that is unset. A charge without a name is called `kind`. */
bool wy_charges_from_keys(wy_items stated, const char *kind, GPtrArray *charges, GError **error);

/* Adds a note if an energy rate is so high that it was probably typed in cents, or for a MWh. */
void wy_warn_of_high_rates(wy_tariff *tariff);
