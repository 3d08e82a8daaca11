/* From placements to the IT load, on any number of threads and always with the same bits. */
#pragma once

#include "facility/load/minutes.h"
#include "facility/load/tick_sink.h"
#include "facility/load/ticks/ticks.h"
#include "scheduler/tenant.h"

/* Hears how much is done, from 0 to 1, and returns false to cancel. It is called on the thread that began the work. */
typedef struct {
    bool (*report)(double done, void *data);
    void *data;
} wy_progress;

typedef struct {
    const wy_period *period;
    const wy_fleet *fleet;
    wy_placement_source *const *sources;
    size_t source_count;
    wy_tick tick_step; /* for the 0.1 s pass, the step of its series, which divides a minute; 0 for no such pass */
    wy_vector_path vector_path;
    int threads;
    wy_progress progress;
    wy_tick_sink *sink;               /* receives the ticks of the 0.1 s pass, unless NULL */
    size_t tenant_count;              /* that placements may name */
    const wy_derived_traces *derived; /* the forms that they name; NULL if all are of form 0 */
} wy_load_spec;

typedef struct {
    const wy_period *period;
    const wy_fleet *fleet;
    double *it_kw, *busy_nodes; /* the mean of each minute */
    double *busy_gpus;          /* likewise; NULL with one pool, where the nodes tell the same */
    wy_usage *usage;            /* of each pool trace */
    wy_ticks *ticks;            /* NULL without the 0.1 s pass */
    double *tenant_kw[WY_MOST_TENANTS], *pool_kw[WY_MOST_POOLS]; /* parts of it_kw; a pool's is NULL if it is all */
} wy_load;

/* Reads the sources to the period's end. The load borrows the period and the fleet. */
wy_load *wy_load_simulate(const wy_load_spec *spec, GError **error);
void wy_load_free(wy_load *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_load, wy_load_free)
