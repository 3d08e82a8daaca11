/* The event queue: when each running job ends, and what it then gives back.
 *
 * It is a hierarchical timing wheel. Ticks are whole numbers and time only moves on, so an event costs the same with
 * a hundred jobs running as with a million, where a heap would cost their logarithm and mispredict at every level. */
#pragma once

#include "core/clock.h"

/* What a running job holds. */
typedef struct {
    int64_t gpus;
    int64_t milliwatts; /* of the power budget */
    wy_tick until;      /* when it reaches its limit */
    int pool;
} wy_allocation;

typedef struct wy_events wy_events;

/* A queue whose clock stands at `now`. */
wy_events *wy_events_new(wy_tick now);
void wy_events_free(wy_events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_events, wy_events_free)

/* `end` is not before the clock. False if memory ran out. */
bool wy_events_push(wy_events *events, wy_tick end, const wy_allocation *allocation);

/* Moves the clock on to the first event, or to `until` if that is sooner, and returns where it stands. */
wy_tick wy_events_advance(wy_events *events, wy_tick until);

/* Takes an event that is due at the clock, or gives NULL. It stays valid until the next push. */
const wy_allocation *wy_events_pop(wy_events *events);
