#include "sim/studies/size/demand.h"

#include "sim/studies/range.h"

const char *const wy_demand_rule_names[] = {"fixed", "grow", NULL};

/* The ways of giving jobs, with the key that says how many there are. */
typedef struct {
    const char *key, *amount;
    wy_demand_rule own_rule;
} job_source;

static const job_source job_sources[] = {
    {"utilization", "utilization", WY_DEMAND_GROWS},
    {"per_day", "per_day", WY_DEMAND_FIXED},
    {"log", "log.arrival_scale", WY_DEMAND_UNSTATED},
    {"list", NULL, WY_DEMAND_FIXED},
};

/* `jobs`, or a tenant. */
typedef struct {
    char *path;
    const wy_yaml *node;
    const job_source *source;
} job_set;

static void job_set_clear(void *set)
{
    g_free(((job_set *)set)->path);
}

static GArray *job_sets_of(const wy_yaml *scenario)
{
    GArray *sets = g_array_new(FALSE, FALSE, sizeof(job_set));
    g_array_set_clear_func(sets, job_set_clear);
    const wy_yaml *tenants = wy_yaml_get(scenario, "tenants");
    for (size_t i = 0; i <= wy_yaml_count(tenants); i++) {
        const wy_yaml *node = i ? wy_yaml_at(tenants, i - 1) : wy_yaml_get(scenario, "jobs");
        size_t source = 0;
        while (source < G_N_ELEMENTS(job_sources) && !wy_yaml_get(node, job_sources[source].key))
            source++;
        if (source < G_N_ELEMENTS(job_sources))
            g_array_append_val(
                sets, ((job_set){g_strconcat(i ? "tenants." : "", node->key, NULL), node, &job_sources[source]}));
    }
    return sets;
}

/* Whether `key` says how many jobs the set has. */
static bool is_sized(const job_set *set, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(job_sources); i++) {
        g_autofree char *amount = g_strjoin(".", set->path, job_sources[i].amount, NULL);
        if (g_str_equal(key, amount))
            return true;
    }
    return false;
}

/* The mean GPUs of the pools that some job may run in, or if those have none, their cores. */
static double usable_gpus(const wy_site *site)
{
    const wy_fleet *fleet = &site->fleet;
    double gpus = 0, cores = 0;
    for (size_t index = 0; index < fleet->pool_count; index++) {
        const wy_pool *pool = &fleet->pools[index];
        bool is_used = false;
        for (size_t trace = 0; trace < fleet->trace_count; trace++)
            is_used = is_used || fleet->pool_traces[wy_pool_trace_index(fleet, trace, index)].trace;
        if (is_used && !pool->is_closed)
            *(pool->hardware.counts_cores ? &cores : &gpus) +=
                wy_stairs_mean(&pool->nodes, 0, site->period.length) * pool->hardware.gpus;
    }
    return gpus > 0 ? gpus : cores;
}

static void amount_clear(void *amount)
{
    g_free(((wy_demand_amount *)amount)->key);
}

static void add_amount(wy_demand_scaling *scaling, const job_set *set, const char *key, double amount)
{
    g_array_append_val(scaling->amounts, ((wy_demand_amount){g_strjoin(".", set->path, key, NULL), amount}));
}

/* Each share of the fleet becomes the jobs a day that it gives on the scenario's own fleet. */
static bool fix(const wy_site *site, const GArray *sets, const wy_workers *workers, wy_demand_scaling *scaling,
                GError **error)
{
    g_autoptr(wy_result) run = NULL;
    for (guint i = 0; i < sets->len; i++) {
        const job_set *set = &g_array_index(sets, job_set, i);
        if (set->source->own_rule != WY_DEMAND_GROWS)
            continue;
        if (!run && !(run = wy_site_run(site, &(wy_run_options){workers->threads, workers->progress}, error)))
            return false;
        g_autofree char *own = g_strdup_printf("jobs.by_tenant.%s.submitted", set->node->key);
        double jobs = wy_result_number(run, wy_result_figure(run, own) ? own : "jobs.submitted");
        add_amount(scaling, set, "per_day", jobs / wy_hours(site->period.length) * 24);
    }
    return true;
}

/* A list of jobs stays as it is, so some other set must be able to grow. */
static bool grow(const GArray *sets, wy_demand_scaling *scaling, GError **error)
{
    bool can_grow = false;
    for (guint i = 0; i < sets->len; i++) {
        const job_set *set = &g_array_index(sets, job_set, i);
        const wy_yaml *amount = set->source->amount ? wy_yaml_at_path(set->node, set->source->amount) : NULL;
        can_grow = can_grow || amount;
        if (amount && set->source->own_rule != WY_DEMAND_GROWS)
            add_amount(scaling, set, set->source->amount, g_ascii_strtod(amount->text, NULL));
    }
    const job_set *first = &g_array_index(sets, job_set, 0);
    return can_grow || wy_fail(error, "--demand grow cannot add to %s.%s; use --demand fixed, or generate the jobs",
                               first->path, first->source->key);
}

/* Without a stated rule, each set follows its own. */
static bool follow_own_rules(const GArray *sets, const char *key, wy_demand_scaling *scaling, GError **error)
{
    for (guint i = 0; i < sets->len; i++) {
        wy_demand_rule own = g_array_index(sets, job_set, i).source->own_rule;
        if (own == WY_DEMAND_UNSTATED && g_str_has_prefix(key, "fleet."))
            return wy_fail(error,
                           "a job log has the same jobs on any fleet, so added nodes idle and always seem to fit; "
                           "add --demand grow to scale the log with the fleet, or --demand fixed to keep it");
        scaling->rule = !i || own == scaling->rule ? own : WY_DEMAND_UNSTATED;
    }
    return true;
}

bool wy_demand_scaling_choose(const wy_site *site, const char *key, wy_demand_rule rule, const wy_workers *workers,
                              wy_demand_scaling *scaling, GError **error)
{
    *scaling = (wy_demand_scaling){rule, g_array_new(FALSE, FALSE, sizeof(wy_demand_amount)), usable_gpus(site)};
    g_array_set_clear_func(scaling->amounts, amount_clear);
    g_autoptr(GArray) sets = job_sets_of(site->notes->scenario);
    bool sizes_jobs = false;
    for (guint i = 0; i < sets->len; i++)
        sizes_jobs = sizes_jobs || is_sized(&g_array_index(sets, job_set, i), key);
    if (!sets->len || sizes_jobs)
        return rule == WY_DEMAND_UNSTATED ||
               wy_fail(error, "--demand says what becomes of the jobs, but %s; leave it out",
                       sizes_jobs ? "their number is what is sized"
                                  : "the scenario has none (serving.rate_per_s fixes requests)");
    if (rule == WY_DEMAND_UNSTATED)
        return follow_own_rules(sets, key, scaling, error);
    return rule == WY_DEMAND_FIXED ? fix(site, sets, workers, scaling, error) : grow(sets, scaling, error);
}

void wy_demand_scaling_clear(wy_demand_scaling *scaling)
{
    g_clear_pointer(&scaling->amounts, g_array_unref);
}

bool wy_demand_scaling_apply(const wy_demand_scaling *scaling, wy_scenario *scenario, GError **error)
{
    double factor = 1;
    if (scaling->amounts->len && scaling->rule == WY_DEMAND_GROWS) {
        g_autoptr(wy_site) site = wy_site_new(scenario, 1, error);
        if (!site)
            return false;
        factor = usable_gpus(site) / scaling->gpus;
    }
    for (guint i = 0; i < scaling->amounts->len; i++) {
        const wy_demand_amount *own = &g_array_index(scaling->amounts, wy_demand_amount, i);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        if (!wy_scenario_set(scenario, own->key, g_ascii_formatd(text, sizeof text, "%.9g", own->amount * factor),
                             error))
            return false;
    }
    return true;
}

void wy_demand_warn(const wy_site *site, const char *key, bool seeks_most, wy_demand_rule rule, wy_result *result)
{
    const wy_yaml *scenario = site->notes->scenario;
    if (!g_regex_match_simple("^(fleet|serving)\\..*\\.nodes$", key, G_REGEX_RAW, 0))
        return;
    bool seeks_enough = !seeks_most && rule == WY_DEMAND_UNSTATED;
    g_autoptr(GArray) sets = job_sets_of(scenario);
    for (guint i = 0; seeks_enough && i < sets->len; i++) {
        const job_set *set = &g_array_index(sets, job_set, i);
        if (set->source->own_rule == WY_DEMAND_GROWS)
            wy_result_warn(result,
                           "with %s.utilization, fewer nodes get fewer jobs; to size for a given demand, add "
                           "--demand fixed, or set %s.per_day",
                           set->path, set->path);
    }
    if ((seeks_enough || rule == WY_DEMAND_FIXED) && wy_yaml_at_path(scenario, "serving.utilization"))
        wy_result_warn(result, "with serving.utilization, fewer nodes get fewer requests; to size for a given demand, "
                               "set serving.rate_per_s");
}
