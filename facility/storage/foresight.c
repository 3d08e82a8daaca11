#include "facility/storage/foresight.h"

#include "core/series.h"
#include "facility/storage/caps.h"

/* Months are planned with so many days on each side, beyond which the plan so far stands. */
enum { MARGIN_DAYS = 2 };

static wy_horizon around(const wy_store_plan *plan, size_t first_month, size_t end_month)
{
    const wy_slots *all = plan->all;
    size_t margin = MARGIN_DAYS * all->slots_per_day, first = all->months[first_month].first;
    size_t end = MIN(all->months[end_month - 1].end + margin, all->count);
    first -= MIN(first, margin);
    return (wy_horizon){first, end, first ? plan->slots[first - 1].kwh : plan->storage->start_kwh,
                        end < all->count ? plan->slots[end - 1].kwh : plan->storage->start_kwh, INFINITY};
}

static void plan_months(const wy_store_plan *plan, size_t first, size_t end)
{
    wy_horizon horizon = around(plan, first, end);
    wy_caps_choose(plan, first, end, horizon);
    wy_store_plan_solve(plan, horizon, true);
}

/* Whether the store runs empty to hold a cap near the start of a month, without being full since the month before. */
static bool is_tied_to_last(const wy_store_plan *plan, size_t month)
{
    const wy_slot_month *own = &plan->all->months[month];
    double energy_kwh = plan->storage->energy_kwh;
    for (size_t i = own->first - 1; i < own->end && plan->slots[i].kwh < 0.999 * energy_kwh; i++)
        if (plan->slots[i].kwh < 0.001 * energy_kwh &&
            plan->slots[i].load_kw >= wy_store_plan_cap(plan, i) - 0.001 * plan->storage->power_kw)
            return true;
    return false;
}

static void plan_period(const wy_store_plan *plan)
{
    size_t months = plan->all->month_count;
    wy_store_plan_solve(plan, around(plan, 0, months), true);
    for (size_t month = 0; month < months; month++) {
        plan_months(plan, month, month + 1);
        if (month && is_tied_to_last(plan, month))
            plan_months(plan, month - 1, month + 1);
    }
    wy_store_plan_solve(plan, around(plan, 0, months), true);
}

double *wy_foresight_flows(const wy_storage *storage, const wy_slots *slots, const double *load_kw, GError **error)
{
    g_autoptr(wy_store_plan) plan = wy_store_plan_new(storage, slots, error);
    double *flows_kw = plan ? wy_series_new((size_t)wy_steps(slots->length, WY_MINUTE), error) : NULL;
    if (!flows_kw)
        return NULL;
    for (size_t i = 0; i < slots->count; i++) {
        const wy_slot *slot = &slots->slots[i];
        plan->slots[i] = (wy_planned_slot){wy_slot_mean(slots, i, load_kw, INFINITY),
                                           wy_slot_mean(slots, i, load_kw, storage->power_kw),
                                           slot->rate + slot->market + slot->coincident};
    }
    plan_period(plan);
    for (size_t i = 0; i < slots->count; i++) {
        const wy_planned_slot *own = &plan->slots[i];
        for (size_t minute = slots->slots[i].first; minute < slots->slots[i].end; minute++)
            flows_kw[minute] = own->flow_kw < 0
                                   ? own->flow_kw * (MIN(load_kw[minute], storage->power_kw) / own->most_out_kw)
                                   : own->flow_kw;
    }
    return flows_kw;
}
