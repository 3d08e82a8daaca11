/* How much of a resource the running jobs will give back by when, if each runs to its limit. */
#pragma once

#include "core/clock.h"

typedef struct wy_releases wy_releases;

wy_releases *wy_releases_new(void);
void wy_releases_free(wy_releases *releases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_releases, wy_releases_free)

/* Notes that `amount` is released at `at`. A negative amount cancels that, or is taken then. */
void wy_releases_add(wy_releases *releases, wy_tick at, int64_t amount);

/* The same, but quicker where queries seldom look that far. A negative amount must cancel what this has noted, and
 * wy_releases_first_span() does not see it. */
void wy_releases_put_off(wy_releases *releases, wy_tick at, int64_t amount);

/* Returns the total that is released up to and including `tick`. */
int64_t wy_releases_by(wy_releases *releases, wy_tick tick);

/* Returns the earliest tick at which the running jobs have released `amount` (> 0) in total, or WY_NEVER.
 * Nothing may have been taken. */
wy_tick wy_releases_reach(wy_releases *releases, int64_t amount);

/* Returns the earliest tick from `from` on after which the total stays at or above `amount` for `length` (> 0) ticks,
 * or else up to `until`. That is not before `from`, may be WY_NEVER, and is returned if there is no earlier tick. */
wy_tick wy_releases_first_span(wy_releases *releases, wy_tick from, wy_tick length, wy_tick until, int64_t amount);

/* Returns the earliest tick from `from` on at which the total is below `amount`, or WY_NEVER. */
wy_tick wy_releases_first_below(wy_releases *releases, wy_tick from, int64_t amount);
