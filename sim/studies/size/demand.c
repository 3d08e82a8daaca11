#include "sim/studies/size/demand.h"

#include "sim/studies/sweep/grid.h"

const char *const wy_demand_rule_names[] = {"fixed", "grow", NULL};

/* The ways of giving jobs, with the key that says how many there are. */
static const struct {
    const char *key, *amount;
    wy_demand_rule own_rule;
} ways[] = {
    {"jobs.utilization", "jobs.utilization", WY_DEMAND_GROWS},
    {"jobs.per_day", "jobs.per_day", WY_DEMAND_FIXED},
    {"jobs.log", "jobs.log.arrival_scale", WY_DEMAND_UNSTATED},
    {"jobs.list", NULL, WY_DEMAND_FIXED},
};

static bool sizes_demand(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
        if (g_strcmp0(key, ways[i].amount) == 0)
            return true;
    return false;
}

/* A share of the fleet becomes the jobs a day that it gives on the scenario's own fleet. */
static bool fix_generated(const wy_site *site, const wy_team *team, wy_demand_plan *plan, GError **error)
{
    g_autoptr(wy_result) run = wy_site_run(site, &(wy_run_options){team->threads, team->progress}, error);
    plan->key = "jobs.per_day";
    plan->amount = run ? wy_result_number(run, plan->key) : 0;
    return run;
}

bool wy_demand_plan_make(const wy_site *site, const char *key, wy_demand_rule rule, const wy_team *team,
                         wy_demand_plan *plan, GError **error)
{
    const wy_yaml *scenario = site->notes->scenario;
    size_t way = 0;
    while (way < G_N_ELEMENTS(ways) && !wy_yaml_at_path(scenario, ways[way].key))
        way++;
    *plan = (wy_demand_plan){WY_DEMAND_UNSTATED, .gpus = wy_result_number(site->notes, "fleet.gpus")};
    if (way == G_N_ELEMENTS(ways) || sizes_demand(key))
        return rule == WY_DEMAND_UNSTATED ||
               wy_fail(error, "--demand says what becomes of the jobs, but %s; leave it out",
                       sizes_demand(key) ? "their number is what is sized"
                                         : "the scenario has none (serving.rate_per_s fixes requests)");

    plan->rule = rule == WY_DEMAND_UNSTATED ? ways[way].own_rule : rule;
    if (plan->rule == WY_DEMAND_UNSTATED && !g_str_has_prefix(key, "fleet."))
        return true;
    if (plan->rule == WY_DEMAND_UNSTATED)
        return wy_fail(error, "a job log has the same jobs on any fleet, so added nodes idle and always seem to fit; "
                              "add --demand grow to scale the log with the fleet, or --demand fixed to keep it");
    if ((plan->rule == WY_DEMAND_GROWS) == (ways[way].own_rule == WY_DEMAND_GROWS))
        return true;
    if (plan->rule == WY_DEMAND_FIXED)
        return fix_generated(site, team, plan, error);
    plan->key = ways[way].amount;
    const wy_yaml *amount = plan->key ? wy_yaml_at_path(scenario, plan->key) : NULL;
    if (!amount)
        return wy_fail(error, "--demand grow cannot add to %s; use --demand fixed, or generate the jobs",
                       ways[way].key);
    plan->amount = g_ascii_strtod(amount->text, NULL);
    return true;
}

bool wy_demand_plan_apply(const wy_demand_plan *plan, wy_scenario *scenario, GError **error)
{
    if (!plan->key)
        return true;
    double amount = plan->amount;
    if (plan->rule == WY_DEMAND_GROWS) {
        g_autoptr(wy_site) site = wy_site_new(scenario, 1, error);
        if (!site)
            return false;
        amount *= wy_result_number(site->notes, "fleet.gpus") / plan->gpus;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return wy_scenario_set(scenario, plan->key, g_ascii_formatd(text, sizeof text, "%.9g", amount), error);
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
