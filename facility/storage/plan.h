/* The cheapest way to run a store through slots whose loads and prices are known, or forecast. */
#pragma once

#include "facility/storage/battery.h"
#include "facility/storage/slots.h"

typedef struct {
    double load_kw, most_out_kw, price; /* what the planner is told. The store can give no more than the load takes */
    double flow_kw, kwh;                /* what it plans: the flow, and the charge at the slot's end */
    double aim_kwh;                     /* the planned charge at the end of its run of like slots */
    bool sells;                         /* it discharges for the price's sake, and not only to hold a cap */
} wy_planned_slot;

typedef struct {
    double caps_kw[WY_MOST_CAPS];    /* the peaks that the plan aims at; infinite at first */
    double reached_kw[WY_MOST_CAPS]; /* those that have already been reached */
} wy_planned_month;

typedef struct {
    const wy_storage *storage;
    const wy_slots *all;
    wy_planned_slot *slots;
    wy_planned_month *months;
    struct wy_like_slots *runs; /* private */
} wy_store_plan;

/* It borrows both. Fails if memory runs out. */
wy_store_plan *wy_store_plan_new(const wy_storage *storage, const wy_slots *all, GError **error);
void wy_store_plan_free(wy_store_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_store_plan, wy_store_plan_free)

/* The slots [first, end), and the charge at their start. The store should end with `end_kwh`, or as near as it gets
 * for at most `end_price` a kWh. */
typedef struct {
    size_t first, end;
    double start_kwh, end_kwh, end_price;
} wy_horizon;

/* The lowest cap on a slot. */
double wy_store_plan_cap(const wy_store_plan *plan, size_t slot);

/* Returns the least that the store adds to the cost of energy, where each kW above a cap costs that cap's rate in each
 * slot. With `writes`, it also fills in the plan of those slots. */
double wy_store_plan_solve(const wy_store_plan *plan, wy_horizon horizon, bool writes);
