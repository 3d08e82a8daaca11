/* What a site draws from the grid, as its bill and its emissions see it. */
#pragma once

#include "readers/series/readings.h"

typedef struct {
    wy_period period; /* its zone is the tariff's */
    wy_tick step;
    const double *kw; /* the mean of each step; none is NAN or negative */

    double energy_gain; /* energy is this times that of `kw`: 1, or a stated PUE */
    double overhead_kw; /* demand is this more than `kw`: 0, or a stated overhead; NAN if demand is unknown */

    const char *no_demand; /* why, if it is unknown */
    const char *covers;    /* "IT only", "the meter" */
    double gpu_hours;      /* busy; 0 or NAN if unknown */

    wy_label spread_from; /* as in wy_readings */
} wy_billed_load;

/* The step at which the load was given. */
wy_label wy_billed_load_step(const wy_billed_load *draw);

/* Both times count from the period's start. */
double wy_billed_load_kwh(const wy_billed_load *draw, wy_tick from, wy_tick to);

/* The same, with each kWh multiplied by the value of `rates` at its time. They must cover that span without a gap. */
double wy_billed_load_weighted(const wy_billed_load *draw, const wy_readings *rates, wy_tick from, wy_tick to);
