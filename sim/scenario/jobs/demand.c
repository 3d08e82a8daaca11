#include "sim/scenario/jobs/demand.h"

#include <math.h>

#include "sim/scenario/pools.h"
#include "sim/scenario/traces/set.h"

static const wy_key keys[] = {
    {WY_KEY(wy_job_keys, utilization, FRACTION),
     "Generates jobs that ask for this share of the GPU-time in service over the period. Above 1, the queue grows.",
     .max = 4, .alternative = 1},
    {WY_KEY(wy_job_keys, per_day, NUMBER), "Generates so many jobs a day, on average over the period.", .unit = "jobs",
     .max = 1e9, .alternative = 1},
    {WY_KEY(wy_job_keys, log, SECTION), "Replays a log of jobs.", .section = &wy_log_section, .alternative = 1},
    {WY_KEY(wy_job_keys, list, SECTION), "Runs a few jobs that are written out here.", WY_LIST_OF,
     .section = &wy_listed_job_section, .alternative = 1},
    {WY_KEY(wy_job_keys, mix, NUMBER),
     "Weights by number of jobs, for the user's traces and built-in profiles. A family's or a size's weight is split "
     "evenly over its runs. By default, the mix of `colocation`.",
     WY_MAP_OF, .max = 1e12, .replaces = true},
    {WY_KEY(wy_job_keys, week, SECTION), "How arrivals follow the local hour of the week; flat if unset.",
     .section = &wy_week_section},
    {WY_KEY(wy_job_keys, season, SECTION), "How arrivals follow the day of the year; flat if unset.",
     .section = &wy_season_section},
    {WY_KEY(wy_job_keys, pool, TEXT),
     "Ties the jobs to this pool. Otherwise each takes the first that fits, in the order of `fleet`."},
    {WY_KEY(wy_job_keys, pools, TEXT), "Ties the jobs of a trace, named as in `mix`, to a pool.", WY_MAP_OF},
    {WY_KEY(wy_job_keys, limit_factor, NUMBER),
     "[least, most]: a job without a limit gets its run time times a seeded, uniform draw from this range.", WY_LIST_OF,
     .min = 1, .max = 1000, .fallback = "[1, 3]"},
    {0},
};

const wy_section wy_job_section = {sizeof(wy_job_keys), keys};

const wy_term wy_demand_terms[] = {
    {"jobs.skipped", "records", "Records skipped", "Records of a log that could not be used."},
    {"jobs.skipped_by_reason.*", "records", "Skipped: *", "The same, for each reason."},
    {0},
};

bool wy_site_job_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error)
{
    if (!wy_site_find_pool(site, name, pool, error))
        return false;
    if (*pool != WY_ANY_POOL && site->fleet.pools[*pool].is_closed)
        return wy_fail_at(error, name, "pool %s serves requests, so it takes no jobs; tie them to another", name->text);
    return true;
}

bool wy_site_pool_of(const wy_site *site, const char *name, int16_t *pool, GError **error)
{
    const wy_job_keys *jobs = site->settings->jobs;
    const wy_yaml *tie = wy_yaml_get(jobs->pools.node, name);
    return wy_site_job_pool(site, tie ? tie : wy_yaml_get(jobs->node, "pool"), pool, error);
}

/* Appends the kinds that one entry of a mix stands for, and their shares of its weight. */
static bool add_kinds(wy_site *site, const wy_yaml *entry, GArray *kinds, GArray *weights, GError **error)
{
    double weight = g_ascii_strtod(entry->text, NULL);
    int16_t pool;
    wy_pick pick;
    if (weight == 0)
        return true;
    if (!wy_site_pool_of(site, entry->key, &pool, error))
        return false;
    if (!wy_site_pick_traces(site, entry->key, pool, &pick, error))
        return wy_fail_under(error, entry);
    weight /= (double)pick.count;
    for (size_t i = 0; i < pick.count; i++) {
        const wy_trace *trace = wy_site_trace(site, pick.traces[i]);
        wy_job kind = {.runtime = trace->length,
                       .recorded_start = WY_NEVER,
                       .size = trace->gpus ? trace->gpus : trace->nodes,
                       .size_in_gpus = trace->gpus > 0,
                       .trace = pick.traces[i],
                       .pool = pool};
        g_array_append_val(kinds, kind);
        g_array_append_val(weights, weight);
    }
    return true;
}

bool wy_site_read_mix(wy_site *site, wy_mix *mix, GError **error)
{
    const wy_yaml *entries = site->settings->jobs->mix.node;
    g_autoptr(wy_scenario) builtin = entries ? NULL : wy_scenario_load(WY_DEFAULT_SCENARIO, NULL);
    if (builtin)
        entries = wy_yaml_get(wy_yaml_get(builtin->tree, "jobs"), "mix");

    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(wy_job));
    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < wy_yaml_count(entries); i++)
        if (!add_kinds(site, wy_yaml_at(entries, i), kinds, weights, error))
            return false;
    double sum = 0;
    for (guint i = 0; i < weights->len; i++)
        sum += g_array_index(weights, double, i);
    if (sum <= 0)
        return wy_fail_at(error, entries, "jobs.mix has no weight above zero; give a trace one");
    for (guint i = 0; i < weights->len; i++)
        g_array_index(weights, double, i) /= sum;

    mix->kinds = g_array_steal(kinds, &mix->count);
    mix->weights = g_array_steal(weights, NULL);
    g_ptr_array_add(site->owned, (void *)mix->kinds);
    g_ptr_array_add(site->owned, (void *)mix->weights);
    return true;
}

static bool check_limit_factor(wy_items range, GError **error)
{
    if (range.count == 1 || (range.count == 2 && wy_item(range, double, 0) <= wy_item(range, double, 1)))
        return true;
    return wy_fail_at(error, range.node, "jobs.limit_factor is one factor or [least, most], such as [1, 3]");
}

bool wy_site_read_demand(wy_site *site, GError **error)
{
    const wy_job_keys *jobs = site->settings->jobs;
    if (!jobs && site->serving)
        return true;
    wy_result_declare(site->notes, wy_demand_terms);
    wy_result_set_count(site->notes, 0, "jobs.skipped");
    if (!jobs) {
        wy_result_warn(site->notes, "the scenario has no jobs, so the fleet idles");
        return true;
    }
    if (!wy_fleet_open_pools(&site->fleet))
        return wy_fail_at(
            error, jobs->node,
            "every pool serves requests, so none is left for jobs; add a pool to the fleet, or remove jobs");
    if (!check_limit_factor(jobs->limit_factor, error))
        return false;
    if (jobs->log)
        site->demand = wy_logged_demand(site, error);
    else if (jobs->list.node)
        site->demand = wy_listed_demand(site, error);
    else if (!isnan(jobs->utilization) || !isnan(jobs->per_day))
        site->demand = wy_generated_demand(site, error);
    else
        return wy_fail_at(error, jobs->node,
                          "jobs does not say how many there are; set utilization, per_day, log or list");
    return site->demand;
}

void wy_demand_free(wy_demand *demand)
{
    if (demand)
        demand->free(demand);
}
