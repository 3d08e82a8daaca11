/* A store that cuts the bill with perfect knowledge of the load and the prices. */
#pragma once

#include "facility/storage/plan.h"

/* Returns the store's flow in each minute under the period's one-minute `load_kw`, which the caller frees. It ends no
 * emptier than it began. Fails if memory runs out. */
double *wy_foresight_flows(const wy_storage *storage, const wy_slots *slots, const double *load_kw, GError **error);
