/* A site: a scenario that has been checked, with every input file read, as the typed structs that the stages of a run
 * take. wy_site_new makes one from a scenario, and running it changes nothing in it. */
#pragma once

#include "core/cache.h"
#include "core/keys/keys.h"
#include "facility/accounts/emissions/emissions.h"
#include "facility/accounts/tariff/tariff.h"
#include "facility/grid/grid.h"
#include "facility/plant/facility.h"
#include "scheduler/scheduler.h"
#include "scheduler/serving/serving.h"
#include "sim/scenario/budget/budget.h"

/* The values of a scenario's top-level keys, which settings.c describes. */
typedef struct {
    const wy_yaml *node;
    const char *base, *title;
    wy_items uncertain;
    const struct wy_period_keys *period;
    int64_t seed;
    wy_tick step, resolution;
    wy_items fleet;
    wy_items other_it;
    double rated_it_kw;
    const struct wy_readings_keys *it_load;
    const struct wy_calibration_keys *calibration;
    wy_items traces;
    const char *trace_library;
    const struct wy_job_keys *jobs;
    wy_items tenants;
    const struct wy_scheduler_keys *scheduler;
    const struct wy_serving_keys *serving;
    const struct wy_facility_keys *facility;
    wy_items storage;
    const struct wy_grid_keys *grid;
    const struct wy_tariff_keys *tariff;
    const struct wy_emission_keys *emissions;
} wy_settings;

/* The jobs of one tenant. Generated, listed and logged jobs each embed this first. */
typedef struct wy_demand wy_demand;
struct wy_demand {
    /* Returns a new source that yields the jobs from the first. The caller frees it. */
    wy_job_source *(*open)(const wy_demand *demand, GError **error);
    const wy_demand *next; /* the next tenant's, or NULL */
    bool is_listed;        /* the scenario writes its jobs out, with ids from 1 */
};

typedef struct {
    const wy_settings *settings;
    wy_result *notes; /* what is known before simulating: the resolved scenario, sources, warnings and some figures */

    const wy_zone *zone;
    wy_period period;
    wy_fleet fleet;              /* the pools over time, and the pool traces */
    double offset_milliwatts;    /* the part of the fleet's other equipment that is calibration.offset_kw */
    wy_boundary boundary;        /* what the IT load includes */
    struct wy_trace_set *traces; /* by the index that jobs and placements carry */
    wy_demand *demand;           /* the first tenant's; NULL without jobs */
    wy_scheduler_spec scheduler; /* all but its jobs and its listener, which belong to one run */
    wy_site_budget budget;
    wy_serving *serving;  /* NULL without requests */
    wy_readings *it_load; /* NULL unless it is measured; then the fleet is only what it plays on */
    wy_facility facility;
    wy_grid grid;                     /* storage, the contract and the rules */
    const wy_tariff *tariff;          /* NULL without one */
    const wy_grid_factors *emissions; /* NULL without a factor */

    int threads;           /* for reading the inputs */
    wy_cache_refs *inputs; /* traces and logs, which other sites may hold too */
    GPtrArray *owned;      /* blocks from g_malloc that are freed with the site */
    GArray *kept;          /* what wy_site_keep was given */
} wy_site;

/* `provenance.name`, `.title`, `.seed` and `.command`. */
extern const wy_term wy_site_terms[];

/* A site with nothing read yet, which shares its inputs through `cache` unless that is NULL. */
wy_site *wy_site_new_empty(wy_cache *cache, int threads);
void wy_site_free(wy_site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_site, wy_site_free)

/* What follows is for the readers of sections. */

/* Returns `object`, which may be NULL. The site will call `destroy` on it, before it frees whatever it held
 * earlier, its blocks and its inputs. */
void *wy_site_keep(const wy_site *site, void *object, GDestroyNotify destroy);

/* Reads the local date or time at `key` of a bound section, as ticks from the period's start. */
bool wy_site_read_time(const wy_site *site, const wy_yaml *section, const char *key, wy_tick *tick, GError **error);

/* Reads the keys `start` and `end` likewise, and fails unless they are in order. An unset one leaves its tick alone. */
bool wy_site_read_span(const wy_site *site, const wy_yaml *section, wy_tick *from, wy_tick *to, GError **error);
