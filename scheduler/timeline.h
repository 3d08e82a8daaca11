/* One resource over future time (GPUs, the power budget or a quota), as promised to running jobs until their limits. */
#pragma once

#include "core/stairs.h"
#include "scheduler/releases.h"

/* How much of the future a policy asks about. Each costs time. */
typedef enum {
    WY_SEES_CAPACITY, /* only whether a job fits if it starts now */
    WY_SEES_RELEASES, /* also when the running jobs let it start: wy_timeline_first_fit, wy_timeline_least_free */
    WY_SEES_PLAN,     /* instead, when they and all reservations do: wy_timeline_reserve, wy_timeline_first_gap */
} wy_foresight;

typedef struct {
    int64_t free;        /* now; below zero if it is overbooked */
    wy_tick next_change; /* of the capacity, or WY_NEVER */
    int64_t least_ahead; /* the capacity never again falls below this */

    wy_stairs capacity; /* the rest is private */
    size_t stair;       /* the one that holds now */
    struct wy_stair_state *stair_states;
    wy_releases *releases; /* in a plan, with the reservations and the changes of capacity ahead */
    bool is_plan;
} wy_timeline;

/* Takes ownership of `capacity`. */
void wy_timeline_init(wy_timeline *timeline, wy_stairs capacity, wy_foresight foresight);
void wy_timeline_clear(wy_timeline *timeline);

/* Applies the changes of capacity up to `now`. */
void wy_timeline_advance(wy_timeline *timeline, wy_tick now);

/* Makes the capacity `amount` - `less` over [from, to). It already has a stair at each edge of those. */
void wy_timeline_replan(wy_timeline *timeline, wy_tick from, wy_tick to, int64_t amount, const wy_stairs *less);

/* The capacity now. */
static inline int64_t wy_timeline_capacity(const wy_timeline *timeline)
{
    return timeline->capacity.stairs[timeline->stair].amount;
}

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

/* Sets `amount` aside over [from, to) in a plan. The same call with the negative amount cancels that. */
static inline void wy_timeline_reserve(wy_timeline *timeline, wy_tick from, wy_tick to, int64_t amount)
{
    wy_releases_add(timeline->releases, from, -amount);
    wy_releases_add(timeline->releases, to, amount);
}

/* The first tick at or after `from` when a plan leaves `amount` free for `length` ticks, or up to `until`; or else
 * `until`. */
static inline wy_tick wy_timeline_first_gap(const wy_timeline *timeline, wy_tick from, wy_tick length, wy_tick until,
                                            int64_t amount)
{
    return wy_releases_first_span(timeline->releases, from, length, until, amount - timeline->free);
}

/* The first tick at or after `from` when a plan does not leave `amount` free, or WY_NEVER. */
static inline wy_tick wy_timeline_first_lack(const wy_timeline *timeline, wy_tick from, int64_t amount)
{
    return wy_releases_first_below(timeline->releases, from, amount - timeline->free);
}
