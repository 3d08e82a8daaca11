#include "sim/scenario/fleet_totals.h"

#include <math.h>
#include <string.h>

const wy_term wy_pool_terms[] = {
    {"fleet.nodes", "nodes", "Nodes", "The most nodes in service at once."},
    {"fleet.gpus", "GPUs", "GPUs", "The most GPUs in service at once."},
    {"fleet.cores", "cores", "Cores", "The most cores in service at once, in pools without GPUs."},
    {"it.boundary", "", "Boundary",
     "What every IT figure includes: gpu, gpu+cpu or wall. Of pools that differ, the narrowest."},
    {"it.by_pool.*.boundary", "", "Boundary of *", "it.boundary of one pool."},
    {0},
};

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

bool wy_site_sum_pools(wy_site *site, GError **error)
{
    wy_items pools = site->settings->fleet;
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
