/* The YAML form of a tariff, which is also the `tariff` of a scenario. Its keys replace those of the file it names. */
#pragma once

#include "core/keys/keys.h"
#include "facility/accounts/tariff/tariff.h"

typedef struct wy_tariff_keys wy_tariff_keys;
extern const wy_section wy_tariff_section;

/* Makes the tariff of bound keys, for billing `period`. Any `file` is a URDB record. A `contract` that is neither NULL
 * nor empty replaces its own. `notes` receives the sources. */
wy_tariff *wy_tariff_from_keys(const wy_tariff_keys *stated, const wy_period *period, const wy_contract *contract,
                               wy_result *notes, GError **error);
