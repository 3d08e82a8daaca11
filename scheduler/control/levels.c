#include "scheduler/control/levels.h"

#include <math.h>

static bool list_caps(wy_cap_levels *levels, const wy_fleet *fleet, double lowest_cap_w, GError **error)
{
    double least_tdp_w = INFINITY, most_tdp_w = lowest_cap_w;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++) {
        if (pool->is_closed || pool->hardware.counts_cores)
            continue;
        least_tdp_w = MIN(least_tdp_w, pool->hardware.gpu_tdp_w);
        most_tdp_w = MAX(most_tdp_w, pool->hardware.gpu_tdp_w);
    }
    double step_w = least_tdp_w / 20, steps = ceil((most_tdp_w - lowest_cap_w) / step_w - 1e-9);
    if (steps + 2 > WY_MOST_CAP_LEVELS)
        return wy_fail(error, "from %g W down to %g W in steps of %g W, the cap has over %d levels; raise lowest_cap_w",
                       most_tdp_w, lowest_cap_w, step_w, WY_MOST_CAP_LEVELS);
    levels->cap_w[0] = most_tdp_w;
    for (int step = 0; step < steps; step++)
        levels->cap_w[levels->count++] = most_tdp_w - step * step_w;
    levels->cap_w[levels->count++] = lowest_cap_w;
    return true;
}

bool wy_cap_levels_init(wy_cap_levels *levels, const wy_fleet *fleet, double lowest_cap_w, bool has_means, int threads,
                        GError **error)
{
    *levels = (wy_cap_levels){.count = 1};
    if (!isnan(lowest_cap_w) && !list_caps(levels, fleet, lowest_cap_w, error))
        return false;
    size_t count = wy_pool_trace_count(fleet) * levels->count;
    if (!(levels->powers = g_try_new0(wy_limited_levels, count + 1)))
        return wy_fail_system(error, "not enough memory for the levels of the cap");
#pragma omp parallel for num_threads(threads) schedule(dynamic) if (levels->count > 1)
    for (size_t i = 0; i < count; i++) {
        size_t index = i / levels->count, level = i % levels->count;
        const wy_pool_trace *own = &fleet->pool_traces[index];
        const wy_pool *pool = &fleet->pools[index % fleet->pool_count];
        levels->powers[i] =
            level && own->trace && !pool->is_closed
                ? (has_means ? wy_limited_levels_of : wy_limited_peaks_of)(own, &pool->hardware, levels->cap_w[level])
                : (wy_limited_levels){own->mean_w, own->peak_w, own->limited ? own->stretch : 1,
                                      own->limited ? own->most_stretch : 1};
    }
    return true;
}

void wy_cap_levels_clear(wy_cap_levels *levels)
{
    g_free(levels->powers);
}
