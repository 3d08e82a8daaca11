/* A store of energy between the facility and the utility meter, and what its ratings let it do in one sample. */
#pragma once

#include <math.h>

#include "core/clock.h"
#include "core/simd.h"

enum { WY_MOST_STORES = 8 };

typedef enum { WY_SHAVE, WY_SMOOTH, WY_CUT_BY_FORESIGHT, WY_CUT_BY_RULE } wy_storage_task;

/* A store as a scenario describes it. */
typedef struct {
    const char *name;  /* borrowed */
    double power_kw;   /* at the terminals, either way */
    double energy_kwh; /* usable */
    double efficiency; /* each way */
    double start_kwh;
    wy_storage_task task;
    double shave_to_kw; /* WY_SHAVE */
    double swing_kw;    /* WY_SMOOTH, with `within` */
    wy_tick within;
    double capital_cost; /* NAN if it was not stated */
} wy_storage;

/* Whether its task is to cut the bill. */
static inline bool wy_cuts_bill(const wy_storage *storage)
{
    return storage->task == WY_CUT_BY_FORESIGHT || storage->task == WY_CUT_BY_RULE;
}

/* Why a store fell short of its task. */
typedef enum { WY_EMPTY, WY_FULL, WY_TOO_WEAK, WY_SHORTFALLS } wy_shortfall;

/* A store during a minute of samples of equal length. */
typedef struct {
    double power_kw, energy_kwh;
    double gain, cost; /* the kWh that a sample adds for each kW of charging, and takes for each kW of discharging */
    double kwh;
    wy_shortfall bound;            /* what held it back last */
    int shortfalls[WY_SHORTFALLS]; /* samples */
} wy_battery;

/* The samples of that minute. */
typedef struct {
    size_t count;
    double *kw;      /* the load before the store, which becomes the load after it */
    double *flow_kw; /* receives the difference, which is positive while it charges */
    double *kwh;     /* receives the charge at each sample's end */
} wy_battery_minute;

/* Moves the load of sample `i` to `wanted_kw` (>= 0), or as near as the ratings allow. Returns whether they did. */
WY_INLINED bool wy_battery_move(wy_battery *battery, const wy_battery_minute *minute, size_t i, double wanted_kw)
{
    double flow_kw = wanted_kw - minute->kw[i];
    /* As the cost is at least the gain, the lesser product is that of the flow's direction. */
    double kwh = battery->kwh + MIN(flow_kw * battery->gain, flow_kw * battery->cost);
    bool is_able = G_LIKELY(fabs(flow_kw) <= battery->power_kw && kwh >= 0 && kwh <= battery->energy_kwh);
    if (!is_able) {
        bool charges = flow_kw > 0;
        double rate = charges ? battery->gain : -battery->cost, end_kwh = charges ? battery->energy_kwh : 0;
        double room_kw = battery->kwh == end_kwh ? 0 : (end_kwh - battery->kwh) / rate;
        battery->bound = battery->power_kw < room_kw ? WY_TOO_WEAK : charges ? WY_FULL : WY_EMPTY;
        flow_kw = copysign(MIN(battery->power_kw, room_kw), flow_kw);
        kwh = battery->bound == WY_TOO_WEAK ? battery->kwh + battery->power_kw * rate : end_kwh;
        wanted_kw = minute->kw[i] + flow_kw;
    }
    minute->kw[i] = wanted_kw;
    minute->flow_kw[i] = flow_kw;
    minute->kwh[i] = battery->kwh = kwh;
    return is_able;
}
