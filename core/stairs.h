/* A step function: an integer amount that changes at given ticks, such as the nodes in service. */
#pragma once

#include "core/clock.h"

typedef struct {
    wy_tick from;
    int64_t amount;
} wy_stair;

/* Stair 0 starts at -WY_NEVER. One more, at WY_NEVER, stands after the `count` real ones. */
typedef struct {
    size_t count;
    wy_stair *stairs;
} wy_stairs;

/* Starts at `initial`, and adds the amount of each wy_stair in `changes` from its tick on. It sorts `changes`, which
 * may be NULL. Release the result with wy_stairs_clear(). */
wy_stairs wy_stairs_new(int64_t initial, GArray *changes);
/* A copy, which is released likewise. */
wy_stairs wy_stairs_copy(const wy_stairs *stairs);
void wy_stairs_clear(wy_stairs *stairs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_stairs, wy_stairs_clear)

/* For qsort: compares two structs whose first member is a 64-bit time, as that of a wy_stair is. */
int wy_by_leading_time(const void *a, const void *b);

/* An empty list of changes. */
GArray *wy_changes_new(void);
/* Adds a change of `amount` at the tick `from`. */
void wy_changes_add(GArray *changes, wy_tick from, int64_t amount);
/* Adds the changes that make up `factor` times `stairs`. */
void wy_changes_add_stairs(GArray *changes, const wy_stairs *stairs, int64_t factor);

/* The index of the stair that holds at `tick`. */
size_t wy_stairs_find(const wy_stairs *stairs, wy_tick tick);

/* The amount at `tick`, or 0 of zeroed stairs. It lowers `*until` to when that next changes. */
double wy_stairs_at(const wy_stairs *stairs, wy_tick tick, wy_tick *until);

/* The mean and the maximum over [from, to), which must not be empty. */
double wy_stairs_mean(const wy_stairs *stairs, wy_tick from, wy_tick to);
int64_t wy_stairs_most(const wy_stairs *stairs, wy_tick from, wy_tick to);

/* wy_stairs_mean() for spans that come in order, without a search. `*stair` starts at the first, and is moved on. */
static inline double wy_stairs_next_mean(const wy_stairs *stairs, const wy_stair **stair, wy_tick from, wy_tick to)
{
    while ((*stair)[1].from <= from)
        ++*stair;
    return (*stair)[1].from >= to ? (double)(*stair)->amount : wy_stairs_mean(stairs, from, to);
}
