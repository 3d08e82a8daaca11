#include "facility/storage/savings.h"

#include <string.h>

#include "core/series.h"
#include "facility/accounts/tariff/bill.h"
#include "facility/storage/bill_rule.h"
#include "facility/storage/foresight.h"

double wy_bill_total_with(const wy_tariff *tariff, const wy_site_load *site, const double *grid_kw)
{
    wy_site_load drawn = *site;
    drawn.grid_kw = grid_kw;
    wy_billed_load billed = wy_billed_load_of(&drawn, NULL);
    g_autoptr(wy_bill) bill = wy_bill_new(tariff, &billed);
    return bill->total;
}

/* Returns the load after a store under the rule, which the caller frees. */
static double *run_rule(const wy_storage *storage, const wy_slots *slots, const double *before_kw, GError **error)
{
    g_autoptr(wy_store) store = wy_store_new(storage, before_kw, slots->length, WY_MINUTE, WY_MINUTE, error);
    if (!store || !(store->setpoints = wy_bill_rule_new(store, slots, error)))
        return NULL;
    memcpy(store->after_kw, before_kw, (size_t)wy_steps(slots->length, WY_MINUTE) * sizeof *before_kw);
    wy_store_take(store, (wy_stretch){store->after_kw, 0, slots->length, WY_MINUTE});
    return g_steal_pointer(&store->after_kw);
}

static void add(double *kw, const double *other_kw, double sign, size_t count)
{
    for (size_t i = 0; i < count; i++)
        kw[i] += sign * other_kw[i];
}

bool wy_bill_cuts_try(wy_bill_cuts *cuts, const wy_storage *storage, const wy_slots *slots, const wy_site_load *site,
                      const double *before_kw, GError **error)
{
    size_t count = (size_t)wy_steps(slots->length, WY_MINUTE);
    cuts->rule_kw = run_rule(storage, slots, before_kw, error);
    cuts->foresight_kw = cuts->rule_kw ? wy_foresight_flows(storage, slots, before_kw, error) : NULL;
    if (!cuts->foresight_kw)
        return false;
    double total = wy_bill_total_with(slots->tariff, site, before_kw);
    cuts->rule_saving = total - wy_bill_total_with(slots->tariff, site, cuts->rule_kw);
    add(cuts->rule_kw, before_kw, -1, count);
    add(cuts->foresight_kw, before_kw, 1, count);
    cuts->foresight_saving = total - wy_bill_total_with(slots->tariff, site, cuts->foresight_kw);
    add(cuts->foresight_kw, before_kw, -1, count);

    /* The planner does not see every term of a tariff. */
    if (cuts->foresight_saving < fmax(cuts->rule_saving, 0)) {
        cuts->foresight_saving = fmax(cuts->rule_saving, 0);
        for (size_t i = 0; i < count; i++)
            cuts->foresight_kw[i] = cuts->rule_saving > 0 ? cuts->rule_kw[i] : 0;
    }
    return true;
}

void wy_bill_cuts_clear(wy_bill_cuts *cuts)
{
    g_free(cuts->foresight_kw);
    g_free(cuts->rule_kw);
}

typedef struct {
    wy_setpoints setpoints;
    const double *flows_kw;
} flow_setpoints;

static double next_flow(wy_setpoints *setpoints, size_t minute, double kwh G_GNUC_UNUSED)
{
    return ((flow_setpoints *)setpoints)->flows_kw[minute];
}

static void free_flows(wy_setpoints *setpoints)
{
    g_free(setpoints);
}

wy_setpoints *wy_flow_setpoints_new(const double *flows_kw)
{
    flow_setpoints *self = g_new(flow_setpoints, 1);
    *self = (flow_setpoints){{next_flow, free_flows}, flows_kw};
    return &self->setpoints;
}
