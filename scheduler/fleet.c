#include "scheduler/fleet.h"

wy_stairs wy_fleet_size(const wy_fleet *fleet, bool in_gpus)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++)
        wy_changes_add_stairs(changes, &pool->nodes, in_gpus ? pool->hardware.gpus : 1);
    return wy_stairs_new(0, changes);
}

uint64_t wy_fleet_open_pools(const wy_fleet *fleet)
{
    uint64_t pools = 0;
    for (size_t i = 0; i < fleet->pool_count; i++)
        pools |= (uint64_t)!fleet->pools[i].is_closed << i;
    return pools;
}

static double node_w(const wy_fleet *fleet, size_t pool, wy_fleet_level level)
{
    const wy_hardware *hardware = &fleet->pools[pool].hardware;
    double watts = level == WY_RATED_POWER ? hardware->rated_w : hardware->idle_w;
    for (size_t trace = 0; level == WY_CEILING_POWER && trace < fleet->trace_count; trace++)
        watts = MAX(watts, fleet->pool_traces[wy_pool_trace_index(fleet, trace, pool)].peak_w);
    return watts;
}

static double amount_at(const wy_stairs *stairs, wy_tick tick, wy_tick *until)
{
    if (!stairs->count)
        return 0;
    const wy_stair *stair = &stairs->stairs[wy_stairs_find(stairs, tick)];
    *until = MIN(*until, stair[1].from);
    return (double)stair->amount;
}

double wy_fleet_kw_at(const wy_fleet *fleet, wy_fleet_level level, wy_tick tick, wy_tick *until)
{
    *until = WY_NEVER;
    double watts =
        amount_at(level == WY_RATED_POWER ? &fleet->other_rated_milliwatts : &fleet->other_milliwatts, tick, until) /
        1000;
    for (size_t pool = 0; pool < fleet->pool_count; pool++)
        watts += node_w(fleet, pool, level) * amount_at(&fleet->pools[pool].nodes, tick, until);
    return watts / 1000;
}

double wy_fleet_mean_kw(const wy_fleet *fleet, wy_fleet_level level, wy_tick from, wy_tick to)
{
    double mean = 0;
    for (wy_tick at = from, until; at < to; at = until) {
        double kw = wy_fleet_kw_at(fleet, level, at, &until);
        mean += kw * ((double)(MIN(until, to) - at) / (double)(to - from));
    }
    return mean;
}

double wy_fleet_highest_kw(const wy_fleet *fleet, wy_fleet_level level, wy_tick from, wy_tick to)
{
    double highest = 0;
    for (wy_tick at = from, until; at < to; at = until) {
        double kw = wy_fleet_kw_at(fleet, level, at, &until);
        highest = MAX(highest, kw);
    }
    return highest;
}
