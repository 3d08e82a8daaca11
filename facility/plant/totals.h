/* A plant over a span of time. */
#pragma once

#include "facility/plant/ticks.h"

typedef struct {
    double capacity_kw, headroom_kw; /* in the minute of least headroom; infinite if there is no such limit */
    wy_tick ticks_above;
} wy_margin;

typedef struct {
    wy_tick ticks;
    double sum[WY_READINGS]; /* of reading x ticks */
    double least[WY_READINGS], most[WY_READINGS];
    wy_tick peak_at;                                    /* the first minute with the most at the utility meter */
    wy_tick economizer_ticks, partial_economizer_ticks; /* in which it takes all the heat, or some */
    wy_tick extended_ticks;                             /* in which chillers run above max_condenser_c */
    wy_margin margins[WY_LIMITS];
} wy_plant_totals;

static inline double wy_plant_mean(const wy_plant_totals *totals, wy_reading reading)
{
    return totals->sum[reading] / (double)totals->ticks;
}

static inline double wy_plant_mwh(const wy_plant_totals *totals, wy_reading reading)
{
    return totals->sum[reading] / WY_HOUR / 1000;
}

static inline double wy_plant_water_m3(const wy_plant *plant, const wy_plant_totals *totals)
{
    return plant->cooling.water_l_per_kwh * wy_plant_mwh(totals, WY_REJECTED_HEAT_KW);
}

/* Totals of no time at all. */
wy_plant_totals wy_plant_totals_none(void);
/* Adds a later span. */
void wy_plant_totals_add(wy_plant_totals *totals, const wy_plant_totals *later);

/* Runs a sized plant over [from, to) on the one-minute `it_kw`, with each minute's swing `losses` unless they are NULL.
 * A minute has the weather of its start. `facility_kw`, unless NULL, receives the utility meter's reading for each
 * minute that starts in the span. */
wy_plant_totals wy_plant_run(const wy_plant *plant, const double *it_kw, const wy_swing_losses *losses, wy_tick from,
                             wy_tick to, double *facility_kw);
