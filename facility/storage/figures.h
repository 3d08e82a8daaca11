/* What a store did, what it saved, and where it fell short. */
#pragma once

#include "facility/storage/savings.h"

/* Where their unit says "currency", a result has the tariff's. */
extern const wy_term wy_storage_terms[];

/* Sets `storage.NAME.*` for a store that has run the whole period. `cuts` is read only if it cuts the bill. `tariff`
 * may be NULL. */
void wy_report_storage(const wy_store *store, const wy_bill_cuts *cuts, const wy_tariff *tariff,
                       const wy_site_load *site, wy_result *result);
