/* The pool traces in the forms that the integrators read. A replay is a pool trace at a level of the cap. */
#pragma once

#include "facility/load/sums.h"
#include "facility/load/ticks/samples.h"
#include "facility/load/window.h"
#include "scheduler/control/levels.h"

typedef struct {
    size_t count;
    wy_sums *sums;       /* for each */
    wy_samples *samples; /* for each, if the ticks are summed; otherwise NULL */

    const wy_fleet *fleet; /* the rest is private */
    const wy_capped_traces *capped;
    char *tables;    /* the minutes and the samples of level 0, in one block, which can lie on huge pages */
    size_t *offsets; /* of each in it */
    void **capped_tables;
} wy_replays;

/* The index of what a placement plays. */
static inline size_t wy_replay_of(const wy_fleet *fleet, const wy_placement *placement)
{
    return wy_capped_index(fleet, wy_pool_trace_index(fleet, placement->trace, placement->pool), placement->level);
}

/* It borrows `fleet` and `capped`, which is NULL if no placement has a level. All three return false if memory ran out.
 * Clear it in either case. */
bool wy_replays_init(wy_replays *replays, const wy_fleet *fleet, const wy_capped_traces *capped, bool by_tick);
/* Prepares the pool trace at an index. Threads may do so side by side, and all must be done before the first window. */
bool wy_replays_prepare(wy_replays *replays, size_t index);
/* Prepares what the window is the first to play under a cap. Threads may call it side by side. */
bool wy_replays_prepare_capped(wy_replays *replays, const wy_window *window);

void wy_replays_clear(wy_replays *replays);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_replays, wy_replays_clear)
