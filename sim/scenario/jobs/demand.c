#include "sim/scenario/jobs/demand.h"

#include "core/builtin.h"
#include "sim/scenario/pools.h"
#include "sim/scenario/traces/set.h"

bool wy_site_job_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error)
{
    if (!wy_site_find_pool(site, name, pool, error))
        return false;
    if (*pool != WY_ANY_POOL && site->fleet.pools[*pool].is_closed)
        return wy_fail_at(error, name, "pool %s serves requests, so it takes no jobs; tie them to another", name->text);
    return true;
}

bool wy_site_pool_of(const wy_site *site, const wy_job_keys *jobs, const char *name, int16_t *pool, GError **error)
{
    const wy_yaml *tie = wy_yaml_get(jobs->pools.node, name);
    return wy_site_job_pool(site, tie ? tie : wy_yaml_get(jobs->node, "pool"), pool, error);
}

/* Appends the kinds that one entry of a mix stands for, and their shares of its weight. */
static bool add_kinds(wy_site *site, const wy_job_keys *jobs, const wy_yaml *entry, GArray *kinds, GArray *weights,
                      GError **error)
{
    double weight = g_ascii_strtod(entry->text, NULL);
    int16_t pool;
    wy_pick pick;
    if (weight == 0)
        return true;
    if (!wy_site_pool_of(site, jobs, entry->key, &pool, error))
        return false;
    if (!wy_site_pick_traces(site, entry->key, pool, &pick, error))
        return wy_fail_under(error, entry);
    weight /= (double)pick.count;
    for (size_t i = 0; i < pick.count; i++) {
        const wy_trace *trace = wy_site_trace(site, pick.traces[i]);
        uint64_t pools = wy_fleet_pools_for(&site->fleet, pool);
        bool in_gpus = trace->gpus && !site->fleet.pools[__builtin_ctzll(pools)].hardware.counts_cores;
        wy_job kind = {.runtime = trace->length,
                       .recorded_start = WY_NEVER,
                       .size = in_gpus ? trace->gpus : trace->nodes,
                       .size_in_gpus = in_gpus,
                       .trace = pick.traces[i],
                       .pool = pool};
        g_array_append_val(kinds, kind);
        g_array_append_val(weights, weight);
    }
    return true;
}

bool wy_site_read_mix(wy_site *site, const wy_job_keys *jobs, wy_mix *mix, GError **error)
{
    const wy_yaml *entries = jobs->mix.node;
    const char *text = wy_builtin_text("scenarios", "colocation", ".yaml");
    g_autoptr(wy_yaml) builtin = entries ? NULL : wy_yaml_parse(text, "built-in colocation", NULL, true, NULL);
    if (builtin)
        entries = wy_yaml_get(wy_yaml_get(builtin, "jobs"), "mix");

    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(wy_job));
    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < wy_yaml_count(entries); i++)
        if (!add_kinds(site, jobs, wy_yaml_at(entries, i), kinds, weights, error))
            return false;
    double sum = 0;
    for (guint i = 0; i < weights->len; i++)
        sum += g_array_index(weights, double, i);
    if (sum <= 0)
        return wy_fail_at(error, entries, "jobs.mix has no weight above zero; give a trace one");
    for (guint i = 0; i < weights->len; i++)
        g_array_index(weights, double, i) /= sum;

    mix->kinds = wy_site_keep(site, g_array_steal(kinds, &mix->count), g_free);
    mix->weights = wy_site_keep(site, g_array_steal(weights, NULL), g_free);
    return true;
}
