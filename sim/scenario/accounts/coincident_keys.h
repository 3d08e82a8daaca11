/* The list `coincident` of the YAML form of a tariff. */
#pragma once

#include "core/keys/keys.h"
#include "facility/accounts/tariff/tariff.h"

extern const wy_section wy_coincident_section;

/* Adds the charges of a bound list to the tariff, which has its holidays, with the system's peaks within `period`.
 * `notes` receives the sources. */
bool wy_coincident_from_keys(wy_items stated, const wy_period *period, wy_tariff *tariff, wy_result *notes,
                             GError **error);
