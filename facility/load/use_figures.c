/* How much of the fleet is busy, and how hard it works while it is. */
#include "core/series.h"
#include "core/statistics.h"
#include "facility/load/figures.h"

const wy_term wy_use_terms[] = {
    {"utilization.mean", "1", "Utilization",
     "Busy GPU-time / GPU-time in service, so that a rack of 72 GPUs weighs nine times a node of 8."},
    {"utilization.std", "1", "Standard deviation of utilization", "Over the minutes with nodes in service."},
    {"utilization.median", "1", "Median utilization", "Over the minutes with nodes in service."},
    {"utilization.p90", "1", "90th percentile utilization", "Over the minutes with nodes in service."},
    {"utilization.max", "1", "Highest utilization", "Of any minute."},
    {"duty_factor.gpu", "1", "GPU duty factor", "Mean GPU power while busy / TDP."},
    {"duty_factor.node", "1", "Node duty factor", "Mean node power while busy / the node's nameplate."},
    {"duty_factor.by_workload.*.gpu", "1", "GPU duty factor of *",
     "The same for one family of profiles or one of the user's traces."},
    {"duty_factor.by_workload.*.node", "1", "Node duty factor of *",
     "The same for one family of profiles or one of the user's traces."},
    {"duty_factor.by_pool.*.gpu", "1", "GPU duty factor in *", "The same for one pool."},
    {"duty_factor.by_pool.*.node", "1", "Node duty factor in *", "The same for one pool."},
    {"busy.gpu_w", "W", "Power of a busy GPU", "The mean, which is also the Wh that a GPU-hour draws."},
    {"busy.gpu_tdp_w", "W", "TDP of a busy GPU", "The mean TDP, weighted by busy time."},
    {"busy.node_w", "W", "Power of a busy node", "The mean, at it.boundary."},
    {"busy.node_rated_w", "W", "Nameplate of a busy node", "The mean nameplate, weighted by busy time."},
    {"busy.node_hours", "node-h", "Busy node-hours", "Node-time that ran within the period."},
    {"busy.gpu_hours", "GPU-h", "Busy GPU-hours", "GPU-time that ran within the period."},
    {"busy.core_hours", "core-h", "Busy core-hours", "The same in pools without GPUs."},
    {"busy.energy_mwh", "MWh", "Energy of busy nodes", "it.energy_mwh less that of the idle nodes and of `other_it`."},
    {"busy.by_workload.*.node_hours", "node-h", "Busy node-hours of *", "The same for one workload."},
    {"busy.by_workload.*.energy_mwh", "MWh", "Energy of *", "The same for one workload."},
    {"utilization.by_pool.*.mean", "1", "Utilization of *", "utilization.mean of one pool."},
    {"it.by_pool.*.energy_mwh", "MWh", "IT energy of *", "it.energy_mwh of one pool."},
    {"it.by_pool.*.nameplate_mwh", "MWh", "Nameplate energy of *", "it.nameplate_mwh of one pool."},
    {"it.by_pool.*.rated_kw", "kW", "Rated power of *", "it.rated_kw of one pool."},
    {"it.by_pool.*.capacity_factor", "1", "Capacity factor of *", "it.capacity_factor of one pool."},
    {0},
};

/* Usage, with the ratings of what was used. */
typedef struct {
    wy_usage usage;
    double gpu_ticks, core_ticks, rated_w_ticks, tdp_w_ticks;
} tally;

static void add_usage(tally *total, const wy_load *load, size_t pool_trace)
{
    const wy_hardware *hardware = &load->fleet->pools[pool_trace % load->fleet->pool_count].hardware;
    wy_usage usage = load->usage[pool_trace];
    total->usage.node_ticks += usage.node_ticks;
    total->usage.overbooked_node_ticks += usage.overbooked_node_ticks;
    total->usage.node_w_ticks += usage.node_w_ticks;
    total->rated_w_ticks += usage.node_ticks * hardware->rated_w;
    if (hardware->counts_cores) {
        total->core_ticks += usage.node_ticks * hardware->cores;
        return;
    }
    total->usage.gpu_w_ticks += usage.gpu_w_ticks;
    total->gpu_ticks += usage.node_ticks * hardware->gpus;
    total->tdp_w_ticks += usage.node_ticks * hardware->gpus * hardware->gpu_tdp_w;
}

static tally tally_all(const wy_load *load)
{
    tally all = {0};
    for (size_t i = 0; i < wy_pool_trace_count(load->fleet); i++)
        add_usage(&all, load, i);
    return all;
}

double wy_load_gpu_hours(const wy_load *load)
{
    return tally_all(load).gpu_ticks / WY_HOUR;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static double mwh(double w_ticks)
{
    return w_ticks / WY_HOUR / 1e6;
}

static const char *why_absent(const tally *total)
{
    if (total->core_ticks > 0 && total->gpu_ticks == 0)
        return "nothing ran on GPUs";
    return total->usage.node_ticks > 0 ? "a trace or curve does not record its GPUs' power; in a trace of your own, "
                                         "name that column with gpu_power"
                                       : "nothing ran";
}

static void report_duty(const tally *total, const char *breakdown, const char *name, wy_result *result)
{
    g_autofree char *prefix = g_strjoin(".", "duty_factor", breakdown, name, NULL);
    wy_result_set_or(result, ratio(total->usage.gpu_w_ticks, total->tdp_w_ticks), why_absent(total), "%s.gpu", prefix);
    wy_result_set_or(result, ratio(total->usage.node_w_ticks, total->rated_w_ticks), why_absent(total), "%s.node",
                     prefix);
}

static void report_busy(const tally *all, wy_result *result)
{
    report_duty(all, NULL, NULL, result);
    wy_result_set_or(result, ratio(all->usage.gpu_w_ticks, all->gpu_ticks), why_absent(all), "busy.gpu_w");
    wy_result_set_or(result, ratio(all->tdp_w_ticks, all->gpu_ticks), why_absent(all), "busy.gpu_tdp_w");
    wy_result_set_or(result, ratio(all->usage.node_w_ticks, all->usage.node_ticks), why_absent(all), "busy.node_w");
    wy_result_set_or(result, ratio(all->rated_w_ticks, all->usage.node_ticks), why_absent(all), "busy.node_rated_w");
    wy_result_set(result, all->usage.node_ticks / WY_HOUR, "busy.node_hours");
    wy_result_set(result, all->gpu_ticks / WY_HOUR, "busy.gpu_hours");
    if (all->core_ticks > 0)
        wy_result_set(result, all->core_ticks / WY_HOUR, "busy.core_hours");
    wy_result_set(result, mwh(all->usage.node_w_ticks), "busy.energy_mwh");
}

static void report_workloads(const wy_load *load, wy_result *result)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < wy_pool_trace_count(load->fleet); i++) {
        const wy_trace *trace = load->fleet->pool_traces[i].trace;
        if (!trace)
            continue;
        if (!g_hash_table_contains(tallies, trace->workload)) {
            g_hash_table_insert(tallies, trace->workload, g_new0(tally, 1));
            g_ptr_array_add(names, trace->workload);
        }
        add_usage(g_hash_table_lookup(tallies, trace->workload), load, i);
    }
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const tally *own = g_hash_table_lookup(tallies, name);
        report_duty(own, "by_workload", name, result);
        wy_result_set(result, own->usage.node_ticks / WY_HOUR, "busy.by_workload.%s.node_hours", name);
        wy_result_set(result, mwh(own->usage.node_w_ticks), "busy.by_workload.%s.energy_mwh", name);
    }
}

static void report_pool(const wy_load *load, size_t index, wy_result *result)
{
    const wy_pool *pool = &load->fleet->pools[index];
    tally own = {0};
    for (size_t trace = 0; trace < load->fleet->trace_count; trace++)
        add_usage(&own, load, wy_pool_trace_index(load->fleet, trace, index));
    double nodes = wy_stairs_mean(&pool->nodes, 0, load->period->length),
           in_service = nodes * (double)load->period->length;
    double idle_ticks = in_service + own.usage.overbooked_node_ticks - own.usage.node_ticks;
    double w_ticks = own.usage.node_w_ticks + pool->hardware.idle_w * idle_ticks;
    double rated_w_ticks = pool->hardware.rated_w * in_service;
    const char *no_nodes = "the pool has no nodes in service";

    report_duty(&own, "by_pool", pool->name, result);
    wy_result_set_or(result, ratio(own.usage.node_ticks, in_service), no_nodes, "utilization.by_pool.%s.mean",
                     pool->name);
    wy_result_set(result, mwh(w_ticks), "it.by_pool.%s.energy_mwh", pool->name);
    wy_result_set(result, mwh(rated_w_ticks), "it.by_pool.%s.nameplate_mwh", pool->name);
    wy_result_set(result, nodes * pool->hardware.rated_w / 1000, "it.by_pool.%s.rated_kw", pool->name);
    wy_result_set_or(result, ratio(w_ticks, rated_w_ticks), no_nodes, "it.by_pool.%s.capacity_factor", pool->name);
}

/* What a node of the pool weighs in the utilization. With one pool any weight gives the same share. */
static int weight_of(const wy_load *load, size_t pool)
{
    return load->busy_gpus ? wy_fleet_units(load->fleet, pool) : 1;
}

static bool report_utilization(const wy_load *load, wy_result *result, GError **error)
{
    wy_tick length = load->period->length, counted = 0;
    size_t minutes = (size_t)wy_steps(length, WY_MINUTE), count = 0;
    g_autofree double *shares = wy_series_new(minutes, error);
    if (!shares)
        return false;
    g_autoptr(GArray) changes = wy_changes_new();
    for (size_t pool = 0; pool < load->fleet->pool_count; pool++)
        wy_changes_add_stairs(changes, &load->fleet->pools[pool].nodes, weight_of(load, pool));
    g_auto(wy_stairs) size = wy_stairs_new(0, changes);
    double busy_ticks = 0;
    for (size_t i = 0; i < wy_pool_trace_count(load->fleet); i++)
        busy_ticks += load->usage[i].node_ticks * weight_of(load, i % load->fleet->pool_count);
    wy_result_set(result, busy_ticks / (wy_stairs_mean(&size, 0, length) * (double)length), "utilization.mean");

    const double *busy = load->busy_gpus ? load->busy_gpus : load->busy_nodes;
    const wy_stair *stair = size.stairs;
    for (size_t i = 0; i < minutes; i++) {
        wy_tick from = (wy_tick)i * WY_MINUTE, ticks = wy_step_ticks(i, WY_MINUTE, length);
        double in_service = wy_stairs_next_mean(&size, &stair, from, from + ticks);
        if (in_service > 0) {
            shares[count++] = busy[i] / in_service;
            counted += ticks;
        }
    }
    double quantiles[3];
    if (!wy_quantiles(shares, count, (double[]){0.5, 0.9, 1}, 3, quantiles, error))
        return false;
    wy_result_set(result, wy_moments_of(shares, counted).std, "utilization.std");
    wy_result_set(result, quantiles[0], "utilization.median");
    wy_result_set(result, quantiles[1], "utilization.p90");
    wy_result_set(result, quantiles[2], "utilization.max");
    return true;
}

bool wy_report_use(const wy_load *load, wy_result *result, GError **error)
{
    wy_result_declare(result, wy_use_terms);
    tally all = tally_all(load);
    if (!report_utilization(load, result, error))
        return false;
    report_busy(&all, result);
    report_workloads(load, result);
    for (size_t i = 0; i < load->fleet->pool_count; i++)
        report_pool(load, i, result);
    return true;
}
