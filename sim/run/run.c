#include "sim/run/run.h"

#include <omp.h>

#include "facility/load/excess.h"
#include "facility/load/figures.h"
#include "scheduler/serving/figures.h"
#include "scheduler/serving/instances.h"
#include "sim/run/jobs_csv.h"
#include "sim/scenario/accounts/accounts.h"
#include "sim/scenario/facility/facility.h"
#include "sim/scenario/jobs/demand.h"
#include "sim/scenario/scheduling.h"

static int count_in(const char *variable, int fallback)
{
    const char *text = g_getenv(variable);
    gint64 count = text ? g_ascii_strtoll(text, NULL, 10) : 0; /* "4(x2),3" counts as 4 */
    return count > 0 ? (int)MIN(count, G_MAXINT) : fallback;
}

/* Not every cluster binds a job to its cores, so OpenMP may see the whole node. */
static int cores_at_hand(void)
{
    int share = count_in("SLURM_CPUS_ON_NODE", G_MAXINT) / count_in("SLURM_STEP_TASKS_PER_NODE", 1);
    return CLAMP(count_in("SLURM_CPUS_PER_TASK", share), 1, omp_get_max_threads());
}

int wy_threads(int wanted)
{
    return MIN(wanted > 0 ? wanted : cores_at_hand(), WY_MOST_THREADS);
}

static wy_result *start_result(const wy_site *site)
{
    wy_result *result = wy_result_new();
    wy_result_absorb(result, site->notes);
    result->scenario = wy_yaml_copy(site->notes->scenario);
    return result;
}

static bool open_jobs(const wy_site *site, wy_job_source **jobs, GError **error)
{
    *jobs = site->demand ? site->demand->open(site->demand, site, error) : NULL;
    return *jobs || !site->demand;
}

wy_result *wy_site_check(const wy_site *site, GError **error)
{
    g_autoptr(wy_job_source) jobs = NULL;
    return open_jobs(site, &jobs, error) ? start_result(site) : NULL;
}

static bool report_load(const wy_site *site, const wy_run_options *options, wy_load *load, wy_result *result,
                        GError **error)
{
    if (!wy_report_power(load, site->settings->rated_it_kw, result, error) || !wy_report_peaks(load, result, error) ||
        !wy_report_use(load, result, error))
        return false;
    if (site->budget_milliwatts.count)
        wy_report_excess(load, &site->budget_milliwatts, result);
    if (site->serving)
        wy_report_serving(site->serving, &site->fleet, site->demand ? load->it_kw : NULL, result);
    g_autofree double *facility_kw = NULL;
    if (!wy_site_report_facility(site, load->it_kw, options->threads, options->meters_csv, result, &facility_kw, error))
        return false;
    wy_site_report_accounts(site, load->it_kw, facility_kw, result);
    return wy_report_series(load, result, error) && wy_site_report_facility_series(site, facility_kw, result, error) &&
           (!site->serving || wy_report_serving_series(site->serving, &site->fleet, site->demand, result, error));
}

/* An overloaded fleet can leave far more jobs waiting than it ran. */
static bool count_waiting(wy_scheduler *scheduler, const wy_progress *progress, GError **error)
{
    enum { JOBS_BETWEEN_REPORTS = 1 << 18 };
    while (!wy_scheduler_count_waiting(scheduler, JOBS_BETWEEN_REPORTS))
        if (progress->report && !progress->report(1, progress->data)) {
            g_set_error(error, WY_ERROR, WY_CANCELLED, "cancelled");
            return false;
        }
    return true;
}

wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error)
{
    const wy_settings *settings = site->settings;
    g_autoptr(wy_job_source) jobs = NULL;
    if (!open_jobs(site, &jobs, error))
        return NULL;
    wy_scheduler_spec scheduling = wy_site_scheduler_spec(site);
    scheduling.jobs = jobs;
    g_auto(wy_jobs_csv) rows = {0};
    if (options->jobs_csv)
        scheduling.listener = wy_jobs_csv_begin(&rows, options->jobs_csv, site, jobs);
    g_autoptr(wy_scheduler) scheduler = wy_scheduler_new(&scheduling, error);
    if (!scheduler)
        return NULL;

    g_autoptr(wy_instances) instances =
        site->serving ? wy_instances_new(site->serving, settings->resolution < WY_MINUTE, settings->seed) : NULL;
    wy_placement_source *sources[] = {wy_scheduler_placements(scheduler),
                                      instances ? wy_instances_placements(instances) : NULL};
    wy_load_spec loading = {.period = &site->period,
                            .fleet = &site->fleet,
                            .sources = sources,
                            .source_count = instances ? 2 : 1,
                            .tick_step = settings->resolution < WY_MINUTE ? MIN(settings->step, WY_MINUTE) : 0,
                            .threads = options->threads,
                            .progress = options->progress};
    g_autoptr(wy_load) load = wy_load_simulate(&loading, error);
    if (!load || !count_waiting(scheduler, &options->progress, error))
        return NULL;

    g_autoptr(wy_result) result = start_result(site);
    result->axis = (wy_axis){site->period.start_utc, site->period.length, settings->step};
    bool only_serves = site->serving && !site->demand;
    if (!report_load(site, options, load, result, error) ||
        (!only_serves && !wy_scheduler_report(scheduler, result, error)))
        return NULL;
    return g_steal_pointer(&result);
}
