#include "sim/scenario/jobs/jobs.h"

#include <math.h>

#include "core/random.h"
#include "sim/scenario/jobs/log_keys.h"
#include "sim/scenario/jobs/logged.h"
#include "sim/scenario/jobs/tenant_keys.h"
#include "sim/scenario/jobs/tenant_notes.h"

static const wy_key keys[] = {
    {WY_KEY(wy_job_keys, utilization, FRACTION),
     "Generates jobs that ask for this share of the GPU-time of the pools that they may use. Above 1, the queue grows.",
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
    {WY_KEY(wy_job_keys, priority, INTEGER), "Jobs of a higher priority go first.", .min = -1e9, .max = 1e9,
     .fallback = "0"},
    {WY_KEY(wy_job_keys, quota_gpus, INTEGER), "The most GPUs that the jobs hold at once.", .unit = "GPUs",
     .max = 1e12},
    {WY_KEY(wy_job_keys, preemptible, FLAG),
     "The jobs are stopped for a head of the queue of higher priority, and paused by the step `pause` of a budget."},
    {WY_KEY(wy_job_keys, checkpoint, SECTION), "How the jobs save their work, and go on after a stop.",
     .section = &wy_checkpoint_section},
    {WY_KEY(wy_job_keys, defer, SECTION), "Holds each job back for the whole hour that gives it the lowest signal.",
     .section = &wy_defer_section},
    {0},
};

const wy_section wy_job_section = {sizeof(wy_job_keys), keys};

const wy_term wy_demand_terms[] = {
    {"jobs.skipped", "records", "Records skipped", "Records of a log that could not be used."},
    {"jobs.skipped_by_reason.*", "records", "Skipped: *", "The same, for each reason."},
    {0},
};

static wy_demand *read_demand(wy_site *site, const wy_job_keys *jobs, GError **error)
{
    if (jobs->log)
        return wy_logged_demand(site, jobs, error);
    if (jobs->list.node)
        return wy_listed_demand(site, jobs, error);
    if (!isnan(jobs->utilization) || !isnan(jobs->per_day))
        return wy_generated_demand(site, jobs, error);
    return wy_fail_at(error, jobs->node,
                      "%s does not say how many jobs there are; set utilization, per_day, log or list", jobs->path);
}

static wy_demand *read_tenant_demand(wy_site *site, const wy_job_keys *jobs, const char *name, GError **error)
{
    wy_result *notes = site->notes;
    g_autoptr(wy_result) own = site->notes = wy_result_new();
    wy_result_declare(own, wy_demand_terms);
    wy_demand *demand = read_demand(site, jobs, error);
    site->notes = notes;
    wy_tenant_notes(notes, own, name, jobs->path);
    wy_tenant_error(error, jobs->path);
    return demand;
}

/* `jobs` keeps the scenario's seed, and each other tenant's comes from that and its name. */
static int64_t seed_of(int64_t seed, const char *name)
{
    g_autofree char *purpose = g_strconcat("tenant ", name, NULL);
    g_autoptr(gsl_rng) stream = wy_random_new(seed, purpose);
    return g_str_equal(name, "jobs") ? seed : -(int64_t)gsl_rng_get(stream) - 1;
}

static bool is_as_run(const wy_job_keys *jobs)
{
    return jobs->log && jobs->log->replay == WY_AS_RUN;
}

/* Returns the tenant's demand. */
static wy_demand *read_tenant(wy_site *site, const wy_job_keys *stated, wy_tenant *tenant, GError **error)
{
    bool is_plain = stated == site->settings->jobs;
    tenant->name = is_plain ? "jobs" : stated->node->key;
    if (!is_plain && site->settings->jobs && g_str_equal(tenant->name, "jobs"))
        return wy_fail_at(error, stated->node,
                          "the section jobs is already the tenant of that name; give this one another");
    if (is_as_run(stated) != (site->scheduler.policy == &wy_as_run))
        return wy_fail_at(error, stated->node,
                          "an as-run log is not scheduled, so only other as-run logs may stand beside it; set its "
                          "replay to reschedule");
    wy_job_keys *jobs = wy_site_keep(site, g_memdup2(stated, sizeof *stated), g_free);
    jobs->path = wy_site_keep(site, g_strconcat(is_plain ? "" : "tenants.", tenant->name, NULL), g_free);
    jobs->seed = tenant->seed = seed_of(site->settings->seed, tenant->name);
    if (!wy_site_read_tenant(site, jobs, tenant, error))
        return NULL;
    wy_demand *demand = is_plain ? read_demand(site, jobs, error) : read_tenant_demand(site, jobs, tenant->name, error);
    return demand && wy_site_check_saves(site, jobs, tenant, demand, error) ? demand : NULL;
}

static const wy_job_keys *keys_at(const wy_settings *settings, size_t index)
{
    return settings->jobs && !index ? settings->jobs
                                    : wy_item(settings->tenants, const wy_job_keys *, index - !!settings->jobs);
}

bool wy_site_read_jobs(wy_site *site, GError **error)
{
    const wy_settings *settings = site->settings;
    size_t count = !!settings->jobs + settings->tenants.count;
    if (!count && site->serving)
        return true;
    wy_result_declare(site->notes, wy_demand_terms);
    wy_result_set_count(site->notes, 0, "jobs.skipped");
    if (!count) {
        wy_result_mention(site->notes, "the scenario has no jobs, so the fleet idles");
        return true;
    }
    if (count > WY_MOST_TENANTS)
        return wy_fail_at(error, settings->tenants.node, "a scenario has at most %d tenants; merge some",
                          WY_MOST_TENANTS);
    if (!wy_fleet_open_pools(&site->fleet))
        return wy_fail_at(
            error, keys_at(settings, 0)->node,
            "every pool serves requests, so none is left for jobs; add a pool to the fleet, or remove jobs");
    if (is_as_run(keys_at(settings, 0)))
        site->scheduler.policy = &wy_as_run;

    wy_tenant *tenants = wy_site_keep(site, g_new0(wy_tenant, count), g_free);
    wy_demand *demands[WY_MOST_TENANTS];
    for (size_t i = 0; i < count; i++) {
        if (!(demands[i] = read_tenant(site, keys_at(settings, i), &tenants[i], error)))
            return false;
        if (i)
            demands[i - 1]->next = demands[i];
    }
    site->demand = demands[0];
    site->scheduler.tenants = (wy_tenants){tenants, count, settings->tenants.count > 0};
    return true;
}

bool wy_site_names_log_column(const wy_site *site, const char *field)
{
    const wy_settings *settings = site->settings;
    for (size_t i = 0; i < !!settings->jobs + settings->tenants.count; i++) {
        const wy_yaml *name =
            wy_yaml_get(wy_yaml_get(wy_yaml_get(keys_at(settings, i)->node, "log"), "columns"), field);
        if (name && name->kind == WY_SCALAR && !g_str_equal(name->text, "none"))
            return true;
    }
    return false;
}
