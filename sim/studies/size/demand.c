#include "sim/studies/size/demand.h"

#include "sim/studies/range.h"

const char *const wy_demand_rule_names[] = {"fixed", "grow", NULL};

/* The ways of giving jobs, with the key that says how many there are. */
static const struct {
    const char *key, *amount;
    wy_demand_rule own_rule;
} job_sources[] = {
    {"jobs.utilization", "jobs.utilization", WY_DEMAND_GROWS},
    {"jobs.per_day", "jobs.per_day", WY_DEMAND_FIXED},
    {"jobs.log", "jobs.log.arrival_scale", WY_DEMAND_UNSTATED},
    {"jobs.list", NULL, WY_DEMAND_FIXED},
};

static bool sizes_demand(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(job_sources); i++)
        if (g_strcmp0(key, job_sources[i].amount) == 0)
            return true;
    return false;
}

/* The mean GPUs of the pools that some job may run in. */
static double usable_gpus(const wy_site *site)
{
    const wy_fleet *fleet = &site->fleet;
    double gpus = 0;
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        bool is_used = false;
        for (size_t trace = 0; trace < fleet->trace_count; trace++)
            is_used = is_used || fleet->pool_traces[wy_pool_trace_index(fleet, trace, pool)].trace;
        if (is_used && !fleet->pools[pool].is_closed)
            gpus +=
                wy_stairs_mean(&fleet->pools[pool].nodes, 0, site->period.length) * fleet->pools[pool].hardware.gpus;
    }
    return gpus;
}

/* A share of the fleet becomes the jobs a day that it gives on the scenario's own fleet. */
static bool fix_generated(const wy_site *site, const wy_workers *workers, wy_demand_scaling *scaling, GError **error)
{
    g_autoptr(wy_result) run = wy_site_run(site, &(wy_run_options){workers->threads, workers->progress}, error);
    scaling->key = "jobs.per_day";
    scaling->amount = run ? wy_result_number(run, scaling->key) : 0;
    return run;
}

bool wy_demand_scaling_choose(const wy_site *site, const char *key, wy_demand_rule rule, const wy_workers *workers,
                              wy_demand_scaling *scaling, GError **error)
{
    const wy_yaml *scenario = site->notes->scenario;
    size_t source = 0;
    while (source < G_N_ELEMENTS(job_sources) && !wy_yaml_at_path(scenario, job_sources[source].key))
        source++;
    *scaling = (wy_demand_scaling){WY_DEMAND_UNSTATED, .gpus = usable_gpus(site)};
    if (source == G_N_ELEMENTS(job_sources) || sizes_demand(key))
        return rule == WY_DEMAND_UNSTATED ||
               wy_fail(error, "--demand says what becomes of the jobs, but %s; leave it out",
                       sizes_demand(key) ? "their number is what is sized"
                                         : "the scenario has none (serving.rate_per_s fixes requests)");

    scaling->rule = rule == WY_DEMAND_UNSTATED ? job_sources[source].own_rule : rule;
    if (scaling->rule == WY_DEMAND_UNSTATED && !g_str_has_prefix(key, "fleet."))
        return true;
    if (scaling->rule == WY_DEMAND_UNSTATED)
        return wy_fail(error, "a job log has the same jobs on any fleet, so added nodes idle and always seem to fit; "
                              "add --demand grow to scale the log with the fleet, or --demand fixed to keep it");
    if ((scaling->rule == WY_DEMAND_GROWS) == (job_sources[source].own_rule == WY_DEMAND_GROWS))
        return true;
    if (scaling->rule == WY_DEMAND_FIXED)
        return fix_generated(site, workers, scaling, error);
    scaling->key = job_sources[source].amount;
    const wy_yaml *amount = scaling->key ? wy_yaml_at_path(scenario, scaling->key) : NULL;
    if (!amount)
        return wy_fail(error, "--demand grow cannot add to %s; use --demand fixed, or generate the jobs",
                       job_sources[source].key);
    scaling->amount = g_ascii_strtod(amount->text, NULL);
    return true;
}

bool wy_demand_scaling_apply(const wy_demand_scaling *scaling, wy_scenario *scenario, GError **error)
{
    if (!scaling->key)
        return true;
    double amount = scaling->amount;
    if (scaling->rule == WY_DEMAND_GROWS) {
        g_autoptr(wy_site) site = wy_site_new(scenario, 1, error);
        if (!site)
            return false;
        amount *= usable_gpus(site) / scaling->gpus;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return wy_scenario_set(scenario, scaling->key, g_ascii_formatd(text, sizeof text, "%.9g", amount), error);
}

void wy_demand_warn(const wy_site *site, const char *key, bool seeks_most, wy_demand_rule rule, wy_result *result)
{
    const wy_yaml *scenario = site->notes->scenario;
    if (!g_regex_match_simple("^(fleet|serving)\\..*\\.nodes$", key, G_REGEX_RAW, 0))
        return;
    bool seeks_enough = !seeks_most && rule == WY_DEMAND_UNSTATED;
    if (seeks_enough && wy_yaml_at_path(scenario, "jobs.utilization"))
        wy_result_warn(result, "with jobs.utilization, fewer nodes get fewer jobs; to size for a given demand, add "
                               "--demand fixed, or set jobs.per_day");
    if ((seeks_enough || rule == WY_DEMAND_FIXED) && wy_yaml_at_path(scenario, "serving.utilization"))
        wy_result_warn(result, "with serving.utilization, fewer nodes get fewer requests; to size for a given demand, "
                               "set serving.rate_per_s");
}
