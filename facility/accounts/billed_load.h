/* What a site draws from the grid, as its bill and its emissions see it. */
#pragma once

#include "readers/series/readings.h"

/* How a scenario describes what lies between the IT load and the utility meter. */
typedef enum { WY_NO_FACILITY, WY_STATED_PUE, WY_PLANT, WY_HYPOTHETICAL_PLANT } wy_facility_model;

/* What a simulated site draws, as far as its model of the facility tells. */
typedef struct {
    wy_facility_model model;
    const wy_period *period;
    wy_tick step;
    const double *kw;             /* the mean of each step: at the utility meter with a plant, and otherwise of IT */
    double pue, peak_overhead_kw; /* with a stated PUE; the second is NAN if it was not stated */
    double gpu_hours;             /* busy */
    const double *grid_kw;        /* after storage, which acts on `kw` + wy_site_overhead_kw(); NULL without storage */
} wy_site_load;

/* What the site is known to draw beyond its `kw`: a stated overhead, or 0. */
double wy_site_overhead_kw(const wy_site_load *site);

/* What a tariff and an emission factor are applied to: a run's load, or a real meter's. */
typedef struct {
    wy_period period; /* its zone is the tariff's */
    wy_tick step;
    const double *kw; /* the mean of each step; none is NAN or negative */

    double energy_gain; /* energy is this times that of `kw`: 1, or a stated PUE */
    double overhead_kw; /* demand is this more than `kw`: 0, or a stated overhead; NAN if demand is unknown */

    const char *no_demand; /* why, if it is unknown */
    const char *covers;    /* "IT only", "the meter" */
    double gpu_hours;      /* busy; 0 or NAN if unknown */

    wy_label spread_from; /* the file's own interval, if its values were spread over shorter steps; else empty */

    /* With storage behind a stated PUE, the IT load; otherwise NULL. The PUE then applies to this alone, and replaces
     * the `included_kw` of overhead that `kw` holds. */
    const double *it_kw;
    double included_kw;
} wy_billed_load;

/* The one rule by which a run is billed, whether it is under way or stored. What it returns borrows the series and the
 * zone. Without a facility, it adds a warning to `result`, unless that is NULL. */
wy_billed_load wy_billed_load_of(const wy_site_load *site, wy_result *result);

/* The length of the intervals in which the load was given, as text. */
wy_label wy_billed_load_step(const wy_billed_load *load);

/* The energy over [from, to), in ticks from the period's start. */
double wy_billed_load_kwh(const wy_billed_load *load, wy_tick from, wy_tick to);

/* The mean demand over that span; NAN if demand is unknown. */
double wy_billed_load_kw(const wy_billed_load *load, wy_tick from, wy_tick to);

/* The energy, with each kWh multiplied by the value of `rates` at its time. They must cover that span without a gap. */
double wy_billed_load_weighted(const wy_billed_load *load, const wy_readings *rates, wy_tick from, wy_tick to);
