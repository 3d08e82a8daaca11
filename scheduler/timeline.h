/* One resource over future time (a pool's GPUs, or the power budget), as promised to running jobs until their limits.
 */
#pragma once

#include "core/stairs.h"
#include "scheduler/releases.h"

typedef struct {
    int64_t free;        /* now; below zero if it is overbooked */
    wy_tick next_change; /* of the capacity, or WY_NEVER */
    int64_t least_ahead; /* the capacity never again falls below this */

    wy_stairs capacity; /* the rest is private */
    size_t stair;       /* the one that holds now */
    struct wy_stair_state *stair_states;
    wy_releases *releases;
} wy_timeline;

/* Takes ownership of `capacity`. Set `tracks_releases` if wy_timeline_first_fit or wy_timeline_least_free must take
 * running jobs into account. */
void wy_timeline_init(wy_timeline *timeline, wy_stairs capacity, bool tracks_releases);
void wy_timeline_clear(wy_timeline *timeline);

/* Applies the changes of capacity up to `now`. */
void wy_timeline_advance(wy_timeline *timeline, wy_tick now);

/* The slow paths of the two functions below, which look at future changes of capacity. */
bool wy_timeline_fits_later(const wy_timeline *timeline, wy_tick until, int64_t amount);
void wy_timeline_hold_later(wy_timeline *timeline, wy_tick until, int64_t amount);

/* Whether `amount` stays free from now until `until`. */
static inline bool wy_timeline_fits(const wy_timeline *timeline, wy_tick until, int64_t amount)
{
    return amount <= timeline->free &&
           (until <= timeline->next_change || wy_timeline_fits_later(timeline, until, amount));
}

/* Takes `amount` from now until `until`. The same call with the negative amount gives it back, early or late. */
static inline void wy_timeline_hold(wy_timeline *timeline, wy_tick until, int64_t amount)
{
    timeline->free -= amount;
    if (timeline->releases || until > timeline->next_change)
        wy_timeline_hold_later(timeline, until, amount);
}

/* What is free just after the next change of capacity. */
int64_t wy_timeline_free_after_change(const wy_timeline *timeline);

/* The first tick at or after `from` when `amount` stays free for `length` ticks, or WY_NEVER. With `ignores_jobs`, the
 * whole capacity counts as free. */
wy_tick wy_timeline_first_fit(const wy_timeline *timeline, wy_tick from, wy_tick length, int64_t amount,
                              bool ignores_jobs);

/* The least that is free in [from, to). */
int64_t wy_timeline_least_free(const wy_timeline *timeline, wy_tick from, wy_tick to);
