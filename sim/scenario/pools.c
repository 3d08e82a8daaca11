#include "sim/scenario/pools.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/names.h"
#include "sim/scenario/failure_keys.h"
#include "sim/scenario/hardware/limit_keys.h"

typedef struct {
    const wy_yaml *node;
    const char *date;
    int64_t nodes;
} wave_keys;

typedef struct {
    const wy_yaml *node;
    const char *start, *end;
    int64_t nodes;
} maintenance_keys;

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
    wy_items deployments, retirements, maintenance;
} pool_keys;

static const wy_section wave_section = {
    sizeof(wave_keys),
    (const wy_key[]){
        {WY_KEY(wave_keys, date, TEXT), "The local date, or date and time.", .required = true},
        {WY_KEY(wave_keys, nodes, INTEGER), "How many nodes.", .max = WY_MOST_NODES, .required = true},
        {0},
    }};

static const wy_section maintenance_section = {
    sizeof(maintenance_keys),
    (const wy_key[]){
        {WY_KEY(maintenance_keys, start, TEXT), "The local date, or date and time.", .required = true},
        {WY_KEY(maintenance_keys, end, TEXT), "Exclusive.", .required = true},
        {WY_KEY(maintenance_keys, nodes, INTEGER), "How many nodes; by default, all.", .max = WY_MOST_NODES},
        {0},
    }};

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
    {WY_KEY(pool_keys, deployments, SECTION), "Nodes that enter service.", WY_LIST_OF, .section = &wave_section},
    {WY_KEY(pool_keys, retirements, SECTION), "Nodes that leave service for good. They drain first.", WY_LIST_OF,
     .section = &wave_section},
    {WY_KEY(pool_keys, maintenance, SECTION), "Windows in which nodes are drained, out of service and off.", WY_LIST_OF,
     .section = &maintenance_section},
    {WY_KEY(pool_keys, failures, SECTION), "How nodes fail, which stops the jobs on them.",
     .section = &wy_failure_section},
    {0},
};

const wy_section wy_pool_section = {sizeof(pool_keys), keys};

const wy_term wy_pool_terms[] = {
    {"fleet.nodes", "nodes", "Nodes", "The most nodes in service at once."},
    {"fleet.gpus", "GPUs", "GPUs", "The most GPUs in service at once."},
    {"fleet.cores", "cores", "Cores", "The most cores in service at once, in pools without GPUs."},
    {"it.boundary", "", "Boundary",
     "What every IT figure includes: gpu, gpu+cpu or wall. Of pools that differ, the narrowest."},
    {"it.by_pool.*.boundary", "", "Boundary of *", "it.boundary of one pool."},
    {0},
};

static bool add_waves(const wy_site *site, wy_items waves, int sign, GArray *changes, GError **error)
{
    for (size_t i = 0; i < waves.count; i++) {
        const wave_keys *wave = wy_item(waves, const wave_keys *, i);
        wy_tick at;
        if (!wy_site_read_time(site, wave->node, "date", &at, error))
            return false;
        wy_changes_add(changes, at, sign * wave->nodes);
    }
    return true;
}

static bool read_nodes(const wy_site *site, const pool_keys *pool, wy_stairs *nodes, GError **error)
{
    g_autoptr(GArray) changes = wy_changes_new();
    if (!add_waves(site, pool->deployments, 1, changes, error) ||
        !add_waves(site, pool->retirements, -1, changes, error))
        return false;
    g_auto(wy_stairs) installed = wy_stairs_new(pool->nodes, changes);
    for (const wy_stair *stair = installed.stairs; stair < installed.stairs + installed.count; stair++)
        if (stair->amount < 0 || stair->amount > WY_MOST_NODES)
            return wy_fail_at(error, wy_keys_place(pool->node, stair->amount < 0 ? "retirements" : "deployments"),
                              "pool %s would have %" PRId64 " nodes from %s; keep it from 0 to %d", pool->node->key,
                              stair->amount, wy_time_text(site->period.start_utc + stair->from).text, WY_MOST_NODES);

    for (size_t i = 0; i < pool->maintenance.count; i++) {
        const maintenance_keys *window = wy_item(pool->maintenance, const maintenance_keys *, i);
        wy_tick from, to;
        if (!wy_site_read_span(site, window->node, &from, &to, error))
            return false;
        int64_t most = wy_stairs_most(&installed, from, to), drained = window->nodes == WY_UNSET ? most : window->nodes;
        if (drained > most)
            return wy_fail_at(error, window->node,
                              "the window drains %" PRId64 " nodes, but pool %s then has %" PRId64
                              "; leave nodes out to drain all",
                              drained, pool->node->key, most);
        wy_changes_add(changes, from, -drained);
        wy_changes_add(changes, to, drained);
    }
    wy_stairs in_service = wy_stairs_new(pool->nodes, changes);
    for (size_t i = 0; i <= in_service.count; i++) /* windows may overlap */
        in_service.stairs[i].amount = MAX(in_service.stairs[i].amount, 0);
    *nodes = in_service;
    return true;
}

/* The rest of `hardware` is set. */
static bool read_cores(const wy_site *site, const pool_keys *stated, wy_hardware *hardware, GError **error)
{
    const char *name = stated->node->key;
    hardware->cores = (int)MAX(stated->cores, 0);
    hardware->counts_cores = stated->gpus < 1;
    hardware->busy_w = stated->busy_w;
    hardware->allocated_w = isnan(stated->allocated_w) ? stated->idle_w : stated->allocated_w;
    hardware->power_scale = isnan(stated->power_scale) ? 1 : stated->power_scale;
    if (stated->busy_w > stated->rated_w)
        wy_result_warn(site->notes,
                       "pool %s has a busy_w of %g W, above its rating of %g W; both are for one node, in W", name,
                       stated->busy_w, stated->rated_w);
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

static void report_size(const wy_site *site)
{
    g_autoptr(GArray) changes = wy_changes_new();
    for (const wy_pool *pool = site->fleet.pools; pool < site->fleet.pools + site->fleet.pool_count; pool++)
        if (pool->hardware.counts_cores)
            wy_changes_add_stairs(changes, &pool->nodes, pool->hardware.cores);
    g_auto(wy_stairs) cores = wy_stairs_new(0, changes);
    g_auto(wy_stairs) gpus = wy_fleet_size(&site->fleet, true);
    if (wy_fleet_has_gpus(&site->fleet))
        wy_result_set_count(site->notes, wy_stairs_most(&gpus, 0, site->period.length), "fleet.gpus");
    else
        wy_result_set_absent(site->notes, "the fleet has no GPUs", "fleet.gpus");
    int64_t most_cores = wy_stairs_most(&cores, 0, site->period.length);
    if (most_cores)
        wy_result_set_count(site->notes, most_cores, "fleet.cores");
}

static bool read_pool(const wy_site *site, const pool_keys *stated, wy_pool *pool, GError **error)
{
    *pool = (wy_pool){stated->node->key,
                      {(int)stated->gpus, stated->gpu_tdp_w, stated->gpu_cap_w, stated->rated_w, stated->idle_w,
                       stated->boundary, stated->cpu_w, stated->rest_w, stated->rest_share, stated->scale_by_tdp}};
    if (!read_cores(site, stated, &pool->hardware, error))
        return false;
    pool->hardware.speed = isnan(stated->speed) ? 1 : stated->speed;
    pool->hardware.gpu_tflops = stated->gpu_tflops;
    pool->hardware.gpu_idle_w =
        isnan(stated->gpu_idle_w) ? WY_USUAL_GPU_IDLE_SHARE * stated->gpu_tdp_w : stated->gpu_idle_w;
    if (!wy_read_limits(stated->gpu_limits, stated->node, &pool->hardware, error))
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
    if (stated->hypothetical)
        wy_result_warn(site->notes,
                       "the power figures of pool %s (rest_w, rest_share, rated_w, idle_w) are hypothetical; replace "
                       "them with a node's own",
                       pool->name);
    return read_nodes(site, stated, &pool->nodes, error) && wy_site_read_failures(site, stated->failures, pool, error);
}

static void read_boundary(wy_site *site)
{
    wy_boundary narrowest = WY_WALL, widest = WY_GPU;
    for (const wy_pool *pool = site->fleet.pools; pool < site->fleet.pools + site->fleet.pool_count; pool++) {
        narrowest = MIN(narrowest, pool->hardware.boundary);
        widest = MAX(widest, pool->hardware.boundary);
        wy_result_set_text(site->notes, wy_boundary_names[pool->hardware.boundary], "it.by_pool.%s.boundary",
                           pool->name);
    }
    site->boundary = narrowest;
    wy_result_set_text(site->notes, wy_boundary_names[narrowest], "it.boundary");
    if (narrowest != widest)
        wy_result_warn(site->notes, "the IT figures add up pools at different boundaries, from %s to %s",
                       wy_boundary_names[narrowest], wy_boundary_names[widest]);
}

bool wy_site_read_pools(wy_site *site, GError **error)
{
    wy_items pools = site->settings->fleet;
    site->fleet.pools = g_new0(wy_pool, pools.count);
    site->fleet.pool_count = pools.count;
    for (size_t i = 0; i < pools.count; i++)
        if (!read_pool(site, wy_item(pools, const pool_keys *, i), &site->fleet.pools[i], error))
            return false;

    g_auto(wy_stairs) nodes = wy_fleet_size(&site->fleet, false);
    int64_t most_nodes = wy_stairs_most(&nodes, 0, site->period.length);
    if (most_nodes == 0)
        return wy_fail_at(error, pools.count ? wy_keys_place(wy_yaml_at(pools.node, 0), "nodes") : pools.node,
                          "the fleet has no node in service during the period; give a pool at least one");
    wy_result_declare(site->notes, wy_pool_terms);
    wy_result_set_count(site->notes, most_nodes, "fleet.nodes");
    report_size(site);
    read_boundary(site);

    double summed_kw = wy_fleet_mean_kw(&site->fleet, WY_RATED_POWER, 0, site->period.length),
           stated_kw = site->settings->rated_it_kw;
    if (fabs(stated_kw / summed_kw - 1) > 0.05)
        wy_result_warn(site->notes,
                       "rated_it_kw is %g kW, over 5 %% from the %g kW of the nameplates in service; the factors rest "
                       "on the stated value",
                       stated_kw, summed_kw);
    return true;
}

void wy_hide_gpu_figures(const wy_fleet *fleet, wy_result *result)
{
    for (guint i = 0; !wy_fleet_has_gpus(fleet) && i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        const char *last = strrchr(figure->term.name, '.');
        if (!last || !strstr(last, "gpu"))
            continue;
        wy_result_declare_copy(result, &figure->term); /* as what was absorbed is not declared */
        wy_result_set_absent(result, "the fleet has no GPUs", "%s", figure->term.name);
    }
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
