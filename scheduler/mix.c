#include "scheduler/mix.h"

wy_stairs wy_mix_usable_gpus(const wy_mix *mix, const wy_fleet *fleet)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        bool is_usable = false, is_open = wy_fleet_open_pools(fleet) >> pool & 1;
        for (size_t i = 0; i < mix->count; i++)
            is_usable = is_usable || (is_open && mix->kinds[i].pool == WY_ANY_POOL) || mix->kinds[i].pool == (int)pool;
        if (is_usable && !fleet->pools[pool].is_closed)
            wy_changes_add_stairs(changes, &fleet->pools[pool].nodes, fleet->pools[pool].hardware.gpus);
    }
    return wy_stairs_new(0, changes);
}

/* Of the pools that take jobs. */
static double mean_gpus_per_node(const wy_fleet *fleet, wy_tick length)
{
    double nodes = 0, gpus = 0;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++) {
        bool is_open = wy_fleet_open_pools(fleet) >> (pool - fleet->pools) & 1;
        double own = is_open ? wy_stairs_mean(&pool->nodes, 0, length) : 0;
        nodes += own;
        gpus += own * pool->hardware.gpus;
    }
    return nodes > 0 ? gpus / nodes : 1;
}

/* Of their GPUs. */
static double mean_speed(const wy_fleet *fleet, wy_tick length)
{
    double gpus = 0, work = 0;
    for (const wy_pool *pool = fleet->pools; pool < fleet->pools + fleet->pool_count; pool++) {
        bool is_open = wy_fleet_open_pools(fleet) >> (pool - fleet->pools) & 1;
        double own = is_open ? wy_stairs_mean(&pool->nodes, 0, length) * pool->hardware.gpus : 0;
        gpus += own;
        work += own * pool->hardware.speed;
    }
    return gpus > 0 ? work / gpus : 1;
}

double wy_mix_gpu_ticks(const wy_mix *mix, const wy_fleet *fleet, wy_tick length, int pool)
{
    double mean_node_gpus = mean_gpus_per_node(fleet, length);
    double any_speed = mean_speed(fleet, length), sum = 0;
    for (size_t i = 0; i < mix->count; i++) {
        const wy_job *kind = &mix->kinds[i];
        double node_gpus = kind->pool == WY_ANY_POOL ? mean_node_gpus : fleet->pools[kind->pool].hardware.gpus;
        double speed = kind->pool == WY_ANY_POOL ? any_speed : fleet->pools[kind->pool].hardware.speed;
        if (pool == WY_ANY_POOL || pool == kind->pool)
            sum += mix->weights[i] * kind->size * (kind->size_in_gpus ? 1 : node_gpus) * (double)kind->runtime / speed;
    }
    return sum;
}
