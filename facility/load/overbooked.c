#include "facility/load/overbooked.h"

#include <math.h>

/* The GPUs, or cores, that the window's placements hold in the pool, less those in service. */
static wy_stairs lacking_in(const wy_window *window, const wy_fleet *fleet, size_t pool)
{
    int gpus = fleet->pools[pool].hardware.gpus;
    g_autoptr(GArray) changes = wy_changes_new();
    wy_changes_add_stairs(changes, &fleet->pools[pool].nodes, -gpus);
    for (size_t i = 0; i < window->placements.count; i++) {
        const wy_placement *placement = &window->placements.items[i];
        if (placement->pool != pool)
            continue;
        wy_changes_add(changes, placement->start, llround(placement->weight * gpus));
        wy_changes_add(changes, placement->end, -llround(placement->weight * gpus));
    }
    return wy_stairs_new(0, changes);
}

void wy_window_find_overbooked(wy_window *window, const wy_fleet *fleet, wy_usage *usage)
{
    wy_stairs_clear(&window->overbooked_milliwatts);
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        const wy_hardware *node = &fleet->pools[pool].hardware;
        if (!fleet->pools[pool].may_overbook || node->idle_w == 0)
            continue;
        g_auto(wy_stairs) lacking = lacking_in(window, fleet, pool);
        for (const wy_stair *stair = lacking.stairs; stair < lacking.stairs + lacking.count; stair++) {
            if (stair->amount <= 0)
                continue;
            double nodes = (double)stair->amount / node->gpus;
            int64_t milliwatts = llround(MIN(1000 * nodes * node->idle_w, 1e16));
            wy_changes_add(changes, stair->from, milliwatts);
            wy_changes_add(changes, stair[1].from, -milliwatts);
            wy_tick ticks = MIN(stair[1].from, window->to) - MAX(stair->from, window->from);
            usage[wy_pool_trace_index(fleet, 0, pool)].overbooked_node_ticks += nodes * (double)MAX(ticks, 0);
        }
    }
    if (changes->len)
        window->overbooked_milliwatts = wy_stairs_new(0, changes);
}
