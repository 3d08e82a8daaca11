#include "sim/scenario/pools.h"

#include <math.h>

#include "core/names.h"
#include "sim/scenario/failure_keys.h"
#include "sim/scenario/fleet_totals.h"
#include "sim/scenario/hardware/limit_keys.h"
#include "sim/scenario/pool_dates.h"

typedef struct {
    const wy_yaml *node;
    const char *hardware;
    int64_t nodes, gpus, cores;
    double busy_w, allocated_w, power_scale;
    double gpu_tdp_w, gpu_cap_w, rated_w, idle_w;
    wy_boundary boundary;
    double cpu_w, rest_w, rest_share;
    double speed, gpu_tflops, gpu_idle_w;
    const struct wy_limit_keys *gpu_limits;
    const wy_failure_keys *failures;
    bool scale_by_tdp, hypothetical;
    wy_pool_dates dates;
} pool_keys;

#define WATTS .unit = "W", .max = 1e7

static const wy_key keys[] = {
    {WY_KEY(pool_keys, hardware, TEXT),
     "A name that `wattyear hardware` lists, or a hardware file. It gives the keys that the pool does not state, and "
     "replaces an inherited gpus, gpu_tdp_w, rated_w, idle_w and boundary.",
     .drops = (const char *const[]){"gpus", "gpu_tdp_w", "rated_w", "idle_w", "boundary", NULL}},
    {WY_KEY(pool_keys, nodes, INTEGER), "The nodes in service before any deployment or retirement.",
     .max = WY_MOST_NODES, .required = true},
    {WY_KEY(pool_keys, gpus, INTEGER), "The GPUs in one node. A pool needs them or `cores`.", .max = WY_MOST_NODE_GPUS},
    {WY_KEY(pool_keys, cores, INTEGER),
     "The cores in one node. A pool without `gpus` counts these, and takes a log's jobs without GPUs.", .min = 1,
     .max = WY_MOST_NODE_CORES},
    {WY_KEY(pool_keys, gpu_tdp_w, NUMBER), "The thermal design power of one GPU, in W. A pool with `gpus` needs it.",
     WATTS, .min = 1},
    {WY_KEY(pool_keys, rated_w, NUMBER), "The nameplate of one node at the pool's boundary, in W.", WATTS, .min = 1,
     .required = true},
    {WY_KEY(pool_keys, idle_w, NUMBER), "The power of one idle node at the pool's boundary, in W.", WATTS,
     .required = true},
    {WY_KEY(pool_keys, busy_w, NUMBER),
     "The power of one node under a job that has neither a trace nor a measured power, in W.", WATTS},
    {WY_KEY(pool_keys, allocated_w, NUMBER),
     "The same at a utilization of 0, where a log gives one; by default, idle_w.", WATTS},
    {WY_KEY(pool_keys, power_scale, NUMBER),
     "Multiplies what jobs with a trace or a measured power draw above idle; by default, 1.",
     .max = WY_MOST_POWER_SCALE},
    {WY_KEY(pool_keys, boundary, CHOICE), "What the pool's power figures include.", .choices = wy_boundary_names,
     .fallback = "gpu+cpu"},
    {WY_KEY(pool_keys, cpu_w, NUMBER), "The power of a busy node's CPUs, which lifts a GPU-only trace.", WATTS},
    {WY_KEY(pool_keys, rest_w, NUMBER),
     "The fixed part of the rest of a busy node (memory, fans, cards), which lifts a trace to the wall.", WATTS},
    {WY_KEY(pool_keys, rest_share, FRACTION),
     "The part of that rest which follows the load, as a share of the GPUs' and CPUs' power.", .max = 1},
    {WY_KEY(pool_keys, gpu_cap_w, NUMBER),
     "The power limit that the GPUs are configured with. A trace above it draws a warning, and is not clipped.", WATTS,
     .min = 1},
    {WY_KEY(pool_keys, gpu_limits, SECTION), "A cap and a floor that act on each GPU's power.",
     .section = &wy_limit_section},
    {WY_KEY(pool_keys, gpu_idle_w, NUMBER),
     "The power of one idle GPU, in W; by default, a hypothetical tenth of its TDP.", WATTS},
    {WY_KEY(pool_keys, speed, NUMBER),
     "Work in a second, against the GPU that run times were taken on. It shortens a job and its limit; by default, 1.",
     .min = 0.01, .max = 1000},
    {WY_KEY(pool_keys, gpu_tflops, NUMBER), "The dense peak of one GPU, for jobs that state a `model`.",
     .unit = "TFLOP/s", .min = 0.001, .max = 1e6},
    {WY_KEY(pool_keys, scale_by_tdp, FLAG),
     "Scales traces of another GPU by the ratio of the TDPs, and labels them hypothetical.", .fallback = "false"},
    {WY_KEY(pool_keys, hypothetical, FLAG), "Marks the pool's power figures as assumed, which every output then says."},
    {WY_INCLUDE(pool_keys, dates, wy_pool_date_keys, "deployments", "retirements", "maintenance")},
    {WY_KEY(pool_keys, failures, SECTION), "How nodes fail, which stops the jobs on them.",
     .section = &wy_failure_section},
    {0},
};

const wy_section wy_pool_section = {sizeof(pool_keys), keys};

static wy_hardware hardware_of(const pool_keys *stated)
{
    return (wy_hardware){
        .gpus = (int)stated->gpus,
        .gpu_tdp_w = stated->gpu_tdp_w,
        .gpu_cap_w = stated->gpu_cap_w,
        .rated_w = stated->rated_w,
        .idle_w = stated->idle_w,
        .boundary = stated->boundary,
        .cpu_w = stated->cpu_w,
        .rest_w = stated->rest_w,
        .rest_share = stated->rest_share,
        .scales_by_tdp = stated->scale_by_tdp,
        .busy_w = stated->busy_w,
        .allocated_w = isnan(stated->allocated_w) ? stated->idle_w : stated->allocated_w,
        .power_scale = isnan(stated->power_scale) ? 1 : stated->power_scale,
        .speed = isnan(stated->speed) ? 1 : stated->speed,
        .gpu_tflops = stated->gpu_tflops,
        .gpu_idle_w = isnan(stated->gpu_idle_w) ? WY_USUAL_GPU_IDLE_SHARE * stated->gpu_tdp_w : stated->gpu_idle_w,
    };
}

/* Settles whether the pool counts GPUs or cores, and refuses the keys of the other kind. */
static bool read_cores(const pool_keys *stated, wy_hardware *hardware, GError **error)
{
    const char *name = stated->node->key;
    hardware->cores = (int)MAX(stated->cores, 0);
    hardware->counts_cores = stated->gpus < 1;
    if (!hardware->counts_cores)
        return !isnan(stated->gpu_tdp_w) ||
               wy_fail_at(error, stated->node,
                          "fleet.%s.gpu_tdp_w is missing; add it. It is the thermal design power of one GPU, in W.",
                          name);
    if (!hardware->cores)
        return wy_fail_at(error, wy_keys_place(stated->node, "gpus"),
                          "fleet.%s.gpus is %s; give the GPUs in one node, or `cores` for a pool without", name,
                          stated->gpus ? "missing" : "0, not from 1 to 1024");
    for (size_t i = 0; i < wy_yaml_count(stated->node); i++) {
        const wy_yaml *key = wy_yaml_at(stated->node, i);
        if (g_str_has_prefix(key->key, "gpu_") || (stated->scale_by_tdp && g_str_equal(key->key, "scale_by_tdp")))
            return wy_fail_at(error, key, "pool %s has no GPUs, so %s does nothing; remove it, or give the pool gpus",
                              name, key->key);
    }
    if (stated->boundary == WY_GPU)
        return wy_fail_at(error, wy_keys_place(stated->node, "boundary"),
                          "pool %s has no GPUs, so its boundary is not gpu; set it to wall", name);
    hardware->gpus = hardware->cores;
    return true;
}

static bool read_pool(const wy_site *site, const pool_keys *stated, wy_pool *pool, GError **error)
{
    *pool = (wy_pool){stated->node->key, hardware_of(stated)};
    if (!read_cores(stated, &pool->hardware, error) ||
        !wy_read_limits(stated->gpu_limits, stated->node, &pool->hardware, error))
        return false;
    if (stated->idle_w > stated->rated_w)
        return wy_fail_at(error, wy_keys_place(stated->node, "idle_w"),
                          "pool %s idles at %g W, above its rating of %g W; both are for one node, in W", pool->name,
                          stated->idle_w, stated->rated_w);
    if ((double)stated->gpus * stated->gpu_tdp_w > stated->rated_w)
        wy_result_warn(
            site->notes,
            "the %d GPUs of %g W in a node of pool %s exceed its rating of %g W; rated_w is for the whole node",
            pool->hardware.gpus, stated->gpu_tdp_w, pool->name, stated->rated_w);
    if (stated->busy_w > stated->rated_w)
        wy_result_warn(site->notes,
                       "pool %s has a busy_w of %g W, above its rating of %g W; both are for one node, in W",
                       pool->name, stated->busy_w, stated->rated_w);
    if (stated->hypothetical)
        wy_result_warn(site->notes,
                       "the power figures of pool %s (rest_w, rest_share, rated_w, idle_w) are hypothetical; replace "
                       "them with a node's own",
                       pool->name);
    return wy_site_read_pool_dates(site, stated->node, stated->nodes, &stated->dates, &pool->nodes, error) &&
           wy_site_read_failures(site, stated->failures, pool, error);
}

bool wy_site_read_pools(wy_site *site, GError **error)
{
    wy_items pools = site->settings->fleet;
    site->fleet.pools = g_new0(wy_pool, pools.count);
    site->fleet.pool_count = pools.count;
    for (size_t i = 0; i < pools.count; i++)
        if (!read_pool(site, wy_item(pools, const pool_keys *, i), &site->fleet.pools[i], error))
            return false;
    return wy_site_sum_pools(site, error);
}

bool wy_site_find_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error)
{
    const char *known[WY_MOST_POOLS + 1] = {0};
    *pool = WY_ANY_POOL;
    for (size_t i = 0; name && i < site->fleet.pool_count; i++) {
        known[i] = site->fleet.pools[i].name;
        if (g_str_equal(known[i], name->text))
            *pool = (int16_t)i;
    }
    if (!name || *pool != WY_ANY_POOL)
        return true;
    g_autofree char *hint = wy_name_hint(name->text, known);
    return wy_fail_at(error, name, "the fleet has no pool \"%s\"; %s", name->text, hint);
}
