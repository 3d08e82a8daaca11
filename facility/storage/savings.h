/* What a store saves on the bill, and could save. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "facility/storage/slots.h"
#include "facility/storage/store.h"

/* The total of the bill if the utility meter showed the one-minute `grid_kw`; NAN if it is unknown. */
double wy_bill_total_with(const wy_tariff *tariff, const wy_site_load *site, const double *grid_kw);

/* Both ways of cutting the bill, tried on the one-minute means of the load that reaches a store. */
typedef struct {
    double *foresight_kw, *rule_kw; /* the store's flow in each minute */
    double foresight_saving, rule_saving;
} wy_bill_cuts;

/* Fills in `cuts` for a store under the one-minute `before_kw`. The saving of foresight is at least that of the rule,
 * and at least zero. Fails if memory runs out. The caller clears `cuts` in either case. */
bool wy_bill_cuts_try(wy_bill_cuts *cuts, const wy_storage *storage, const wy_slots *slots, const wy_site_load *site,
                      const double *before_kw, GError **error);
void wy_bill_cuts_clear(wy_bill_cuts *cuts);

/* Setpoints that follow a flow given for each minute. They borrow the array. */
wy_setpoints *wy_flow_setpoints_new(const double *flows_kw);
