/* A site: a scenario that has been checked, with every input read. Running it changes nothing in it. */
#pragma once

#include "facility/plant/plant.h"
#include "scheduler/scheduler.h"
#include "sim/scenario/scenario.h"
#include "sim/scenario/settings.h"

typedef struct {
    const wy_settings *settings;
    wy_result *notes; /* what is known before simulating: the resolved scenario, sources, warnings and some figures */
    int threads;      /* for loading */
    GPtrArray *owned; /* blocks that are freed with the site */
    wy_cache_refs *inputs; /* traces and logs, which other sites may hold too */

    wy_zone *zone;
    wy_period period;
    wy_fleet fleet;
    struct wy_trace_set *traces;
    struct wy_demand *demand;    /* NULL without jobs */
    struct wy_serving *serving;  /* NULL without requests */
    wy_stairs budget_milliwatts; /* without stairs if there is no power budget */
    wy_plant *plant;             /* not yet sized; NULL without one */
    wy_weather *weather;         /* the plant's */
    struct wy_accounts *accounts;
} wy_site;

extern const wy_term wy_site_terms[];

wy_site *wy_site_new(const wy_scenario *scenario, int threads, GError **error);
void wy_site_free(wy_site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_site, wy_site_free)
