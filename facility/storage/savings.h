/* What a store saves on the bill, and could save. */
#pragma once

#include "facility/accounts/billed_load.h"
#include "facility/storage/slots.h"
#include "facility/storage/store.h"

/* The total of the bill if the utility meter showed the one-minute `grid_kw`; NAN if it is unknown. */
double wy_total_with(const wy_tariff *tariff, const wy_site_load *site, const double *grid_kw);

/* Both ways of cutting the bill, tried on the one-minute means of the load that reaches a store. */
typedef struct {
    double *foresight_kw, *rule_kw; /* the store's flow in each minute */
    double foresight_saving, rule_saving;
} wy_cuts;

/* Foresight does no worse than the rule, or than an idle store. Fails if memory runs out; clear it in either case. */
bool wy_cuts_try(wy_cuts *cuts, const wy_storage *storage, const wy_slots *slots, const wy_site_load *site,
                 const double *before_kw, GError **error);
void wy_cuts_clear(wy_cuts *cuts);

/* Orders to draw the given flow in each minute. They borrow the array. */
wy_orders *wy_flow_orders_new(const double *flows_kw);
