/* The event queue: when each running job ends or next changes, and when each node returns from repair.
 *
 * It is a hierarchical timing wheel. Ticks are whole numbers and time only moves on, so an event costs the same with
 * a hundred jobs running as with a million, where a heap would cost their logarithm and mispredict at every level. */
#pragma once

#include "scheduler/resources.h"

typedef struct {
    uint32_t run;             /* the job that is due, if it is one that can be stopped (see runs.h); otherwise 0 */
    float watts;              /* without a run: the mean power above idle that ends, */
    wy_allocation allocation; /* and what is given back */
} wy_event;

typedef struct wy_events wy_events;

/* A queue whose clock stands at `now`. */
wy_events *wy_events_new(wy_tick now);
void wy_events_free(wy_events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_events, wy_events_free)

/* Returns an event at `due`, which is not before the clock, for the caller to fill in. NULL if memory ran out. */
wy_event *wy_events_push(wy_events *events, wy_tick due);

/* Moves the clock on to the first event, or to `until` if that is sooner, and returns where it stands. */
wy_tick wy_events_advance(wy_events *events, wy_tick until);

/* Takes an event that is due at the clock, or gives NULL. It stays valid until the next push. */
const wy_event *wy_events_pop(wy_events *events);
