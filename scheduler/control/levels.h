/* The levels of the cap that keeps a budget, and what the traces draw at each. Level 0 is no such cap. */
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
 * is NAN there is only level 0. Fails, naming no place, if there would be too many. Clear it in either case.
 * Unless it `has_means`, the powers above level 0 are those of wy_limited_peaks_of(). */
bool wy_cap_levels_init(wy_cap_levels *levels, const wy_fleet *fleet, double lowest_cap_w, bool has_means, int threads,
                        GError **error);
void wy_cap_levels_clear(wy_cap_levels *levels);

/* What a node draws at a level, playing the pool trace at that index. */
static inline const wy_limited_levels *wy_cap_level_power(const wy_cap_levels *levels, size_t pool_trace, size_t level)
{
    return &levels->powers[pool_trace * levels->count + level];
}
