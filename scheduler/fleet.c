#include "scheduler/fleet.h"

#include "workloads/jobs/job.h"

bool wy_fleet_has_gpus(const wy_fleet *fleet)
{
    for (size_t i = 0; i < fleet->pool_count; i++)
        if (!fleet->pools[i].hardware.counts_cores)
            return true;
    return false;
}

int wy_fleet_units(const wy_fleet *fleet, size_t pool)
{
    const wy_hardware *hardware = &fleet->pools[pool].hardware;
    return hardware->counts_cores && wy_fleet_has_gpus(fleet) ? 0 : hardware->gpus;
}

wy_stairs wy_fleet_size(const wy_fleet *fleet, bool in_gpus)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t i = 0; i < fleet->pool_count; i++)
        wy_changes_add_stairs(changes, &fleet->pools[i].nodes, in_gpus ? wy_fleet_units(fleet, i) : 1);
    return wy_stairs_new(0, changes);
}

void wy_fleet_allow_overbooking(wy_fleet *fleet, bool is_as_run)
{
    for (wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++)
        pool->may_overbook |= is_as_run || pool->nodes.count > 1;
}

uint64_t wy_fleet_pools_for(const wy_fleet *fleet, int pool)
{
    if (pool >= 0)
        return UINT64_C(1) << pool;
    uint64_t with_gpus = 0, without = 0;
    for (size_t i = 0; i < fleet->pool_count; i++)
        *(fleet->pools[i].hardware.counts_cores ? &without : &with_gpus) |= (uint64_t)!fleet->pools[i].is_closed << i;
    return pool == WY_ANY_POOL && with_gpus ? with_gpus : without;
}

uint64_t wy_fleet_open_pools(const wy_fleet *fleet)
{
    return wy_fleet_pools_for(fleet, WY_ANY_POOL);
}

static double ceiling_w(const wy_fleet *fleet, size_t pool)
{
    const wy_hardware *hardware = &fleet->pools[pool].hardware;
    double watts = MAX(hardware->idle_w, fleet->pools[pool].ceiling_w);
    double added = fleet->pools[pool].is_closed ? 0 : hardware->power_scale - 1;
    for (size_t i = 0; i < fleet->trace_count; i++) {
        const wy_pool_trace *played = &fleet->pool_traces[wy_pool_trace_index(fleet, i, pool)];
        if (played->trace && !played->trace->is_level)
            watts = MAX(watts, played->peak_w + added * (played->peak_w - hardware->idle_w));
    }
    return watts;
}

static double node_w(const wy_fleet *fleet, size_t pool, wy_fleet_level level)
{
    const wy_hardware *hardware = &fleet->pools[pool].hardware;
    return level == WY_CEILING_POWER ? ceiling_w(fleet, pool)
           : level == WY_RATED_POWER ? hardware->rated_w
                                     : hardware->idle_w;
}

double wy_fleet_kw_at(const wy_fleet *fleet, wy_fleet_level level, wy_tick tick, wy_tick *until)
{
    *until = WY_NEVER;
    double watts =
        wy_stairs_at(level == WY_RATED_POWER ? &fleet->other_rated_milliwatts : &fleet->other_milliwatts, tick, until) /
        1000;
    for (size_t pool = 0; pool < fleet->pool_count; pool++)
        watts += node_w(fleet, pool, level) * wy_stairs_at(&fleet->pools[pool].nodes, tick, until);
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
