/* The exact integrator: placements into one-minute means. */
#pragma once

#include "facility/load/replays.h"
#include "facility/load/whole_jobs.h"

/* What ran of one pool trace, in any form. */
typedef struct {
    double node_ticks;
    double node_w_ticks, gpu_w_ticks; /* the energy of those nodes, and of their GPUs (NAN if unknown) */
    double floor_w_ticks;             /* the part of that which a floor added */
    double overbooked_node_ticks;     /* see overbooked.h */
} wy_usage;

typedef struct {
    const wy_fleet *fleet;
    const wy_sums *sums;                       /* for each replay */
    wy_tick length;                            /* of the period */
    double *it_kw, *busy_nodes;                /* zeroed, for each minute of the period */
    double *busy_gpus;                         /* likewise, or NULL; as wy_fleet_units() counts them */
    size_t tenant_count;                       /* that placements may name */
    double *const *tenant_kw, *const *pool_kw; /* likewise for each tenant, and for each pool whose entry is not NULL */
    size_t replay_count;
    wy_whole_jobs *whole_jobs; /* zeroed, for each replay; it owns them, so each thread has a wy_minutes of its own */
    wy_placements others;      /* likewise, for what is no whole job */
} wy_minutes;

void wy_minutes_clear(wy_minutes *minutes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_minutes, wy_minutes_clear)

/* Fills in the window's minutes and no others, so windows may be integrated side by side. Adds to the `usage` of each
 * pool trace all that the period sees of the placements that first appear in this window. False if memory ran out. */
bool wy_minutes_integrate(wy_minutes *minutes, const wy_window *window, wy_usage *usage);
