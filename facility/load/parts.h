/* The IT load by tenant and by pool, and the largest drop in it. */
#pragma once

#include "facility/load/load.h"
#include "scheduler/figures/causes.h"

extern const wy_term wy_part_terms[], wy_drop_terms[];

/* Sets `it.by_tenant.*`, each pool's peak and the energy of idle nodes. */
void wy_report_parts(const wy_load *load, wy_tenants tenants, wy_result *result);

/* Adds a series for each tenant, and one for the rest of the load. It may move them out of the load. */
bool wy_report_tenant_series(wy_load *load, wy_tenants tenants, wy_result *result, GError **error);

/* Sets `largest_drop.*` and its curve. */
void wy_report_drop(const wy_load *load, const wy_causes *causes, wy_result *result);
