/* The levels of the cap that keeps a budget, and the traces as they play at each. Level 0 is no such cap. */
#pragma once

#include "scheduler/fleet.h"
#include "workloads/limits.h"

enum { WY_MOST_CAP_LEVELS = 200 };

typedef struct {
    size_t count;                     /* with level 0 */
    double cap_w[WY_MOST_CAP_LEVELS]; /* of one GPU, falling; the highest TDP at levels 0 and 1 */
    wy_limited_levels *powers;        /* `count` for each pool trace */
} wy_cap_levels;

/* From the highest TDP of the pools that take jobs down to `lowest_cap_w`, in steps of 5 % of the lowest TDP. If that
 * is NAN there is only level 0. Fails, naming no place, if there would be too many. Clear it in either case. */
bool wy_cap_levels_init(wy_cap_levels *levels, const wy_fleet *fleet, double lowest_cap_w, int threads, GError **error);
void wy_cap_levels_clear(wy_cap_levels *levels);

/* What a node draws at a level, playing the pool trace at that index. */
static inline const wy_limited_levels *wy_cap_level_power(const wy_cap_levels *levels, size_t pool_trace, size_t level)
{
    return &levels->powers[pool_trace * levels->count + level];
}

/* The pool traces of one run at the levels above 0, each derived when a job first plays it. */
typedef struct {
    const wy_fleet *fleet;
    const wy_cap_levels *levels;
    wy_pool_trace **derived; /* at wy_capped_index(); NULL until then */
} wy_capped_traces;

/* It borrows both. */
wy_capped_traces wy_capped_traces_new(const wy_fleet *fleet, const wy_cap_levels *levels);
void wy_capped_traces_clear(wy_capped_traces *traces);

/* An index over the pool traces of all levels, which at level 0 is that of the pool trace. */
static inline size_t wy_capped_index(const wy_fleet *fleet, size_t pool_trace, size_t level)
{
    return level * wy_pool_trace_count(fleet) + pool_trace;
}

/* The pool trace at a level above 0, which lives as long as `traces`. NULL if it cannot be made. */
const wy_pool_trace *wy_capped_trace(wy_capped_traces *traces, size_t pool_trace, size_t level, GError **error);
