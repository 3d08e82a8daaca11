/* The fleet over time, and what each trace draws on it. */
#pragma once

#include "core/stairs.h"
#include "workloads/hardware.h"

enum { WY_MOST_POOLS = 64, WY_MOST_TRACES = 10000, WY_MOST_NODES = 100000000, WY_MOST_NODE_GPUS = 1024 };
enum { WY_MOST_NODE_CORES = 100000, WY_MOST_POWER_SCALE = 1000 };

/* Nodes of one kind. A pool counts GPUs, or else cores, without node identity or fragmentation. */
typedef struct {
    const char *name;
    wy_hardware hardware;
    wy_stairs nodes;    /* in service */
    bool scales_traces; /* some job multiplies a trace by a factor of its own */
    bool may_overbook;  /* jobs may hold more of it than is in service */
    bool is_closed;     /* it takes no jobs */
    double ceiling_w;   /* the most that a job with a power of its own gives a node; 0 without such jobs */
    const struct wy_failure_spec *failures; /* NULL if its nodes never fail */
} wy_pool;

typedef struct {
    wy_pool *pools;
    size_t pool_count;
    wy_pool_trace *pool_traces; /* one for each trace and pool, at wy_pool_trace_index() */
    size_t trace_count;
    wy_stairs other_milliwatts, other_rated_milliwatts; /* of equipment that runs no jobs; zeroed if there is none */
} wy_fleet;

static inline size_t wy_pool_trace_index(const wy_fleet *fleet, size_t trace, size_t pool)
{
    return trace * fleet->pool_count + pool;
}

static inline size_t wy_pool_trace_count(const wy_fleet *fleet)
{
    return fleet->trace_count * fleet->pool_count;
}

/* Whether any pool has GPUs. */
bool wy_fleet_has_gpus(const wy_fleet *fleet);

/* The nodes in service in all pools together, or their GPUs, or in a fleet without any, their cores. The caller clears
 * it. */
wy_stairs wy_fleet_size(const wy_fleet *fleet, bool in_gpus);

/* What one node of the pool adds to that count of GPUs or cores. */
int wy_fleet_units(const wy_fleet *fleet, size_t pool);

/* Sets `may_overbook`: for a replay as it ran, of every pool; for jobs that outrun their limits, of those that change.
 */
void wy_fleet_allow_overbooking(wy_fleet *fleet, bool is_as_run);

/* A bit for each pool that a job may take, given its `pool`: an index, WY_ANY_POOL or WY_ANY_CORE_POOL. */
uint64_t wy_fleet_pools_for(const wy_fleet *fleet, int pool);

/* The same for WY_ANY_POOL. It is 0 only if no pool takes jobs. */
uint64_t wy_fleet_open_pools(const wy_fleet *fleet);

typedef enum { WY_IDLE_POWER, WY_RATED_POWER, WY_CEILING_POWER } wy_fleet_level;

/* The power in kW at `tick` with every node in service at that level, other equipment included. `until` receives when
 * it next changes. A node's ceiling is the greatest of idle and what its jobs can draw. */
double wy_fleet_kw_at(const wy_fleet *fleet, wy_fleet_level level, wy_tick tick, wy_tick *until);

/* The mean and the highest of that over [from, to). */
double wy_fleet_mean_kw(const wy_fleet *fleet, wy_fleet_level level, wy_tick from, wy_tick to);
double wy_fleet_highest_kw(const wy_fleet *fleet, wy_fleet_level level, wy_tick from, wy_tick to);
