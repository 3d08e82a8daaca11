/* The pool traces as the integrators read them. A replay is a pool trace in one of its forms. */
#pragma once

#include "core/memory.h"
#include "facility/load/sums.h"
#include "facility/load/ticks/samples.h"
#include "facility/load/window.h"
#include "scheduler/derived.h"

typedef struct {
    size_t count;
    wy_sums *sums;       /* for each */
    wy_samples *samples; /* for each, if the ticks are summed; otherwise NULL */

    const wy_fleet *fleet; /* the rest is private */
    const wy_derived_traces *derived;
    struct wy_replay_state *states;
    wy_arena tables;
} wy_replays;

/* The index of what a placement plays. */
static inline size_t wy_replay_of(const wy_fleet *fleet, const wy_placement *placement)
{
    return wy_derived_index(fleet, wy_pool_trace_index(fleet, placement->trace, placement->pool), placement->form);
}

/* It borrows `fleet` and `derived`, which is NULL if all placements are of form 0. */
void wy_replays_init(wy_replays *replays, const wy_fleet *fleet, const wy_derived_traces *derived, bool by_tick);
void wy_replays_clear(wy_replays *replays);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_replays, wy_replays_clear)

/* Prepares the pool traces, and the forms that the scheduler has asked for so far. Threads that call it side by side
 * share the work. False if memory ran out. */
bool wy_replays_prepare(wy_replays *replays);
