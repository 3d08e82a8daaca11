/* Dynamic programming, exact for convex costs. The least cost of having come to each charge is a convex, piecewise
 * straight curve: a list of offers in rising order of price, each for some kWh. A slot adds its own offers to the list
 * (not to discharge, and to charge), and the store's limits then cut off the cheapest and the dearest. */
#include "facility/storage/plan.h"

#include <string.h>

/* Of a slot, from discharging at full power upwards. Of the middle two, one is for no energy. */
enum { OUT_BELOW_CAP, OUT_ABOVE_CAP, IN_BELOW_CAP, IN_ABOVE_CAP, OFFERS };
enum { MOST_OFFERS = 256 };
/* For each kWh charged, so that a store does not cycle for nothing. */
#define WEAR 1e-9

typedef struct {
    double price, kwh;
} offer;

/* Slots in a row with one price and the same caps, all above them or all below, are planned as one. */
typedef struct wy_like_slots {
    size_t first, end;
    double cap_kw;
    offer offers[OFFERS];
    double from_kwh[OFFERS]; /* the charge at which each offer came to lie on the curve */
} like_slots;

typedef struct {
    double least_kwh, most_kwh, cost; /* the cost is that of the least */
    size_t count;
    offer offers[MOST_OFFERS + OFFERS];
} curve;

wy_store_plan *wy_store_plan_new(const wy_storage *storage, const wy_slots *all, GError **error)
{
    g_autoptr(wy_store_plan) plan = g_new(wy_store_plan, 1);
    *plan = (wy_store_plan){storage, all, g_try_new0(wy_planned_slot, all->count),
                            g_new0(wy_planned_month, all->month_count), g_try_new(like_slots, all->count)};
    if (!plan->slots || !plan->runs)
        return wy_fail_system(error, "not enough memory to plan storage.%s", storage->name);
    for (size_t month = 0; month < all->month_count; month++)
        for (size_t cap = 0; cap < WY_MOST_CAPS; cap++)
            plan->months[month].caps_kw[cap] = INFINITY;
    return g_steal_pointer(&plan);
}

void wy_store_plan_free(wy_store_plan *plan)
{
    if (!plan)
        return;
    g_free(plan->slots);
    g_free(plan->months);
    g_free(plan->runs);
    g_free(plan);
}

double wy_store_plan_cap(const wy_store_plan *plan, size_t slot)
{
    const wy_slot *own = &plan->all->slots[slot];
    double cap_kw = INFINITY;
    for (size_t i = 0; own->caps >> i; i++)
        if (own->caps >> i & 1)
            cap_kw = MIN(cap_kw, plan->months[own->month].caps_kw[i]);
    return cap_kw;
}

/* The kW of each offer of a slot. */
static inline void split(const wy_store_plan *plan, const wy_planned_slot *slot, double cap_kw, double *kw)
{
    double room_kw = MAX(cap_kw - slot->load_kw, 0), excess_kw = MAX(slot->load_kw - cap_kw, 0);
    kw[OUT_ABOVE_CAP] = MIN(excess_kw, slot->most_out_kw);
    kw[OUT_BELOW_CAP] = slot->most_out_kw - kw[OUT_ABOVE_CAP];
    kw[IN_BELOW_CAP] = MIN(room_kw, plan->storage->power_kw);
    kw[IN_ABOVE_CAP] = plan->storage->power_kw - kw[IN_BELOW_CAP];
}

/* Gathers the like slots from `first` on. Returns what they cost with the store idle. */
static double gather(const wy_store_plan *plan, size_t first, size_t end, like_slots *run)
{
    const wy_slot *slots = plan->all->slots, *lead = &slots[first];
    double cap_kw = wy_store_plan_cap(plan, first), price = plan->slots[first].price, penalty = 0;
    for (size_t i = 0; lead->caps >> i; i++)
        penalty += lead->caps >> i & 1 ? plan->all->months[lead->month].rates[i] / lead->hours : 0;
    bool is_above = plan->slots[first].load_kw > cap_kw;
    double kwh[OFFERS] = {0}, excess_kwh = 0;
    size_t at = first;
    for (; at < end && plan->slots[at].price == price && slots[at].caps == lead->caps &&
           slots[at].month == lead->month && (plan->slots[at].load_kw > cap_kw) == is_above;
         at++) {
        double kw[OFFERS];
        split(plan, &plan->slots[at], cap_kw, kw);
        for (int i = 0; i < OFFERS; i++)
            kwh[i] += kw[i] * slots[at].hours;
        excess_kwh += is_above ? (plan->slots[at].load_kw - cap_kw) * slots[at].hours : 0;
    }
    double efficiency = plan->storage->efficiency, inverse = 1 / efficiency;
    *run = (like_slots){first,
                        at,
                        cap_kw,
                        {{price * efficiency, kwh[OUT_BELOW_CAP] * inverse},
                         {(price + penalty) * efficiency, kwh[OUT_ABOVE_CAP] * inverse},
                         {price * inverse + WEAR, kwh[IN_BELOW_CAP] * efficiency},
                         {(price + penalty) * inverse + WEAR, kwh[IN_ABOVE_CAP] * efficiency}}};
    /* At a negative price it would pay to charge and discharge at once, which no store does. */
    run->offers[OUT_ABOVE_CAP].price = MIN(run->offers[OUT_ABOVE_CAP].price, run->offers[IN_ABOVE_CAP].price);
    run->offers[OUT_BELOW_CAP].price = MIN(run->offers[OUT_BELOW_CAP].price, run->offers[IN_BELOW_CAP].price);
    return excess_kwh * penalty;
}

/* Of equal offers the earlier is taken first, so a store charges early and discharges late. Returns where it lies. */
static double insert(curve *costs, offer own)
{
    double from_kwh = costs->most_kwh;
    size_t at = costs->count;
    for (; at && costs->offers[at - 1].price > own.price; at--)
        from_kwh -= costs->offers[at - 1].kwh;
    costs->most_kwh += own.kwh;
    if (at && costs->offers[at - 1].price == own.price) {
        costs->offers[at - 1].kwh += own.kwh;
        return from_kwh;
    }
    memmove(&costs->offers[at + 1], &costs->offers[at], (costs->count++ - at) * sizeof own);
    costs->offers[at] = own;
    return from_kwh;
}

/* Takes the cheapest offers, up to the charge `kwh`. */
static void take_up_to(curve *costs, double kwh)
{
    size_t gone = 0;
    while (costs->least_kwh < kwh && gone < costs->count) {
        offer *first = &costs->offers[gone];
        bool is_whole = costs->least_kwh + first->kwh <= kwh;
        double taken = is_whole ? first->kwh : kwh - costs->least_kwh;
        costs->cost += taken * first->price;
        costs->least_kwh = is_whole ? costs->least_kwh + taken : kwh;
        first->kwh -= taken;
        gone += is_whole;
    }
    costs->count -= gone;
    if (gone)
        memmove(costs->offers, &costs->offers[gone], costs->count * sizeof *costs->offers);
}

static void drop_above(curve *costs, double kwh)
{
    for (; costs->count && costs->most_kwh - costs->offers[costs->count - 1].kwh >= kwh; costs->count--)
        costs->most_kwh -= costs->offers[costs->count - 1].kwh;
    if (costs->count && costs->most_kwh > kwh) {
        costs->offers[costs->count - 1].kwh -= costs->most_kwh - kwh;
        costs->most_kwh = kwh;
    }
}

/* Only a store of many days gathers so many offers. Joining neighbours keeps the time for a slot bounded. */
static void thin_out(curve *costs)
{
    size_t pairs = costs->count / 2;
    for (size_t i = 0; i < pairs; i++) {
        offer a = costs->offers[2 * i], b = costs->offers[2 * i + 1];
        costs->offers[i] = (offer){a.price + (b.price - a.price) * (b.kwh / (a.kwh + b.kwh)), a.kwh + b.kwh};
    }
    costs->offers[pairs] = costs->offers[costs->count - 1];
    costs->count -= pairs;
}

static void add_run(curve *costs, like_slots *run, double energy_kwh)
{
    for (int i = OUT_BELOW_CAP; i <= OUT_ABOVE_CAP; i++) {
        costs->least_kwh -= run->offers[i].kwh;
        costs->most_kwh -= run->offers[i].kwh;
        costs->cost -= run->offers[i].kwh * run->offers[i].price;
    }
    for (int i = 0; i < OFFERS; i++)
        run->from_kwh[i] = run->offers[i].kwh > 0 ? insert(costs, run->offers[i]) : 0;
    take_up_to(costs, 0);
    drop_above(costs, energy_kwh);
    if (costs->count >= MOST_OFFERS)
        thin_out(costs);
}

/* The charge `kwh` at the run's end tells how much of each offer was taken. Returns the charge at its start. */
static double write_run(const wy_store_plan *plan, const like_slots *run, double kwh)
{
    double shares[OFFERS], aim_kwh = kwh, efficiency = plan->storage->efficiency;
    for (int i = 0; i < OFFERS; i++) {
        double taken = CLAMP(kwh - run->from_kwh[i], 0, run->offers[i].kwh);
        shares[i] = run->offers[i].kwh > 0 ? taken / run->offers[i].kwh - (i <= OUT_ABOVE_CAP) : 0;
    }
    for (size_t at = run->end; at-- > run->first;) {
        wy_planned_slot *slot = &plan->slots[at];
        double kw[OFFERS], flow_kw = 0;
        split(plan, slot, run->cap_kw, kw);
        for (int i = 0; i < OFFERS; i++)
            flow_kw += shares[i] * kw[i];
        slot->flow_kw = fabs(flow_kw) > 1e-12 * plan->storage->power_kw ? flow_kw : 0;
        slot->kwh = CLAMP(kwh, 0, plan->storage->energy_kwh);
        slot->aim_kwh = aim_kwh;
        slot->sells = shares[OUT_BELOW_CAP] < -1e-9;
        kwh -= flow_kw * plan->all->slots[at].hours * (flow_kw > 0 ? efficiency : 1 / efficiency);
    }
    return kwh;
}

double wy_store_plan_solve(const wy_store_plan *plan, wy_horizon horizon, bool writes)
{
    curve costs;
    costs.least_kwh = costs.most_kwh = horizon.start_kwh;
    costs.cost = 0;
    costs.count = 0;
    like_slots *run = plan->runs;
    for (size_t at = horizon.first; at < horizon.end; run += writes) {
        costs.cost += gather(plan, at, horizon.end, run);
        add_run(&costs, run, plan->storage->energy_kwh);
        at = run->end;
    }
    double kwh = costs.least_kwh, paid_kwh = kwh;
    for (size_t i = 0; i < costs.count; i++) {
        paid_kwh += costs.offers[i].price < 0 ? costs.offers[i].kwh : 0;
        kwh += costs.offers[i].price <= horizon.end_price ? costs.offers[i].kwh : 0;
    }
    take_up_to(&costs, MAX(MIN(kwh, horizon.end_kwh), paid_kwh));
    for (kwh = costs.least_kwh; run > plan->runs;)
        kwh = write_run(plan, --run, kwh);
    return costs.cost;
}
