/* The stages from the facility to the utility meter: the stores in order, and then the rules. They take the period in
 * stretches of ticks, or all its minutes at once. */
#pragma once

#include "facility/grid/contract.h"
#include "facility/grid/gauge.h"
#include "facility/load/ticks/spectrum.h"
#include "facility/load/watch.h"
#include "facility/storage/savings.h"

/* The `storage` and `grid` of a scenario. Zeroed, it has nothing. */
typedef struct {
    bool is_stated; /* the scenario has either section */
    wy_contract contract;
    size_t store_count, rule_count;
    wy_storage stores[WY_MOST_STORES];
    const wy_rule *rules;
} wy_grid;

/* Whether a store needs the whole load's minutes before it can run. */
bool wy_grid_needs_foresight(const wy_grid *grid);

typedef struct wy_grid_load wy_grid_load;

typedef struct {
    const wy_period *period;
    const wy_grid *grid;
    const wy_tariff *tariff;   /* NULL without one */
    wy_tick step, stored_step; /* of the samples, and of the series that are stored */
    /* If the samples are ticks and a store needs foresight: the same site's finished pass by the minute. Else NULL. */
    const wy_grid_load *minute_pass;
} wy_grid_spec;

struct wy_grid_load {
    wy_grid_spec spec;
    double *facility_kw;       /* the mean of each minute before storage, which whoever feeds the stages fills in */
    wy_watch facility, *meter; /* without storage, `meter` points to `facility` */
    wy_store *stores[WY_MOST_STORES];
    wy_bill_cuts cuts[WY_MOST_STORES]; /* set for the stores that cut the bill */
    wy_gauge *gauges;                  /* for each part of each rule. One that is finer than a sample has no `part` */
    size_t gauge_count;
    const wy_gauge *drop, *swing; /* with ticks: two more gauges, with no limit, for record.h */
    wy_spectrum spectrum;         /* with ticks, of the load at the meter */
    size_t history;               /* the samples in front of a stretch that the stages use */

    wy_watch after_storage; /* the rest is private */
    wy_slots *slots;
    double *recent_kw[2];
};

/* It borrows all that the spec points to. Fails if memory runs out. */
wy_grid_load *wy_grid_load_new(const wy_grid_spec *spec, GError **error);
void wy_grid_load_free(wy_grid_load *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_grid_load, wy_grid_load_free)

/* The number of stages. Each takes all stretches in order, and a stretch passes all stages in order, so different
 * stages may run side by side. */
size_t wy_grid_stage_count(const wy_grid_load *load);

/* Takes a stretch of ticks through one stage. The stretch starts as a copy of `facility_kw`, or without storage is that
 * array. Both have room for the `history` in front. */
void wy_grid_stage_take(wy_grid_load *load, size_t stage, wy_stretch stretch, double *facility_kw);

/* Call it once the facility's minutes are known, and for ticks once all stretches have passed. It takes minutes through
 * all stages, and tries both ways of cutting the bill. `site` has no storage. Fails if memory runs out. */
bool wy_grid_load_finish(wy_grid_load *load, const wy_site_load *site, GError **error);
