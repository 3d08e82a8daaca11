#include "sim/run/it_run.h"

#include <omp.h>
#include <string.h>

#include "core/memory.h"
#include "core/result_parts.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"
#include "facility/load/parts.h"
#include "scheduler/serving/figures.h"
#include "scheduler/serving/instances.h"
#include "sim/run/schedule.h"

/* Sums the placements of jobs and of serving. The scheduler runs as they are asked for. */
static wy_load *simulate_load(const wy_site *site, wy_scheduler *scheduler, wy_tick tick_step, wy_tick_sink *sink,
                              const wy_run_options *options, GError **error)
{
    const wy_settings *settings = site->settings;
    bool by_tick = settings->resolution < WY_MINUTE;
    g_autoptr(wy_instances) instances = site->serving ? wy_instances_new(site->serving, by_tick, settings->seed) : NULL;
    wy_measured_source measured = wy_measured_source_of(site->it_load, &site->period);
    wy_placement_source *sources[] = {site->it_load ? &measured.source : wy_scheduler_placements(scheduler),
                                      instances ? wy_instances_placements(instances) : NULL};
    wy_load_spec spec = {.period = &site->period,
                         .fleet = &site->fleet,
                         .sources = sources,
                         .source_count = instances ? 2 : 1,
                         .tick_step = tick_step,
                         .threads = options->threads,
                         .progress = options->progress,
                         .sink = sink,
                         .tenant_count = site->scheduler.tenants.are_named ? site->scheduler.tenants.count : 0,
                         .derived = wy_scheduler_derived_traces(scheduler)};
    return wy_load_simulate(&spec, error);
}

static bool report_nothing_done(double done G_GNUC_UNUSED, void *data)
{
    const wy_progress *progress = data;
    return !progress->report || progress->report(0, progress->data);
}

wy_load *wy_site_minutes(const wy_site *site, const wy_run_options *options, GError **error)
{
    wy_progress progress = options->progress;
    wy_run_options quiet = {options->threads, {report_nothing_done, &progress}};
    g_auto(wy_schedule) schedule = {0};
    return wy_schedule_open(&schedule, site, NULL, error)
               ? simulate_load(site, schedule.scheduler, 0, NULL, &quiet, error)
               : NULL;
}

static bool report_load(const wy_site *site, const wy_it_run *run, int threads, wy_result *result, GError **error)
{
    const wy_load *load = run->load;
    const wy_it_load *it = &run->it;
    g_autoptr(wy_result) use = wy_result_new();
    g_autoptr(GError) use_error = NULL;
    bool has_power = false, has_use = false;
#pragma omp parallel sections num_threads(MIN(threads, 2))
    {
#pragma omp section
        has_power = wy_report_power(it, &site->fleet, site->settings->rated_it_kw, result, error) &&
                    wy_report_peaks(load, result, error);
#pragma omp section
        has_use = site->it_load || wy_report_use(load, use, &use_error);
    }
    if (has_power && !has_use)
        g_propagate_error(error, g_steal_pointer(&use_error));
    if (!has_power || !has_use)
        return false;
    wy_result_declare(result, wy_use_terms);
    wy_result_absorb(result, use);
    if (!site->it_load)
        wy_report_parts(load, site->scheduler.tenants, result);
    if (site->serving)
        wy_report_serving(site->serving, &site->fleet, site->demand ? it->kw : NULL, it->peak_kw, result);
    if (run->causes)
        wy_report_drop(load, run->causes, result);
    return true;
}

static bool report_jobs(const wy_site *site, wy_schedule *schedule, wy_result *result, GError **error)
{
    bool has_no_queue = site->it_load || (site->serving && !site->demand);
    if (!has_no_queue && !wy_scheduler_report(schedule->scheduler, result, error))
        return false;
    wy_report_listed_jobs(&schedule->listed, result);
    return true;
}

wy_it_run *wy_it_run_new(const wy_site *site, wy_tick_sink *sink, const wy_run_options *options, GError **error)
{
    g_auto(wy_schedule) schedule = {0};
    if (!wy_schedule_open(&schedule, site, options->jobs_csv, error))
        return NULL;
    g_autoptr(wy_it_run) run = g_new(wy_it_run, 1);
    *run = (wy_it_run){wy_result_new(), wy_result_new()};
    run->load_figures->axis = run->job_figures->axis =
        (wy_axis){site->period.start_utc, site->period.length, site->settings->step};
    wy_tick tick_step = site->settings->resolution < WY_MINUTE ? MIN(site->settings->step, WY_MINUTE) : 0;
    /* Only the peak rule promises that no tick passes the budget. */
    bool is_promised = tick_step && site->budget.for_it.count && site->scheduler.power_rule == WY_BY_PEAK;
    wy_excess_sink excess = wy_excess_sink_of(&site->budget.for_it, sink);
    run->load = simulate_load(site, schedule.scheduler, tick_step, is_promised ? &excess.sink : sink, options, error);
    if (!run->load || !wy_schedule_finish(&schedule, &options->progress, error))
        return NULL;
    run->it = wy_it_load_of(run->load, site->settings->rated_it_kw);
    run->causes = site->demand ? wy_scheduler_take_causes(schedule.scheduler) : NULL;
    run->tick_excess = excess.found;
    run->done_gpu_hours = wy_scheduler_done_gpu_hours(schedule.scheduler);
    run->floor_w_ticks = wy_scheduler_floor_w_ticks(schedule.scheduler);
    return report_load(site, run, options->threads, run->load_figures, error) &&
                   report_jobs(site, &schedule, run->job_figures, error)
               ? g_steal_pointer(&run)
               : NULL;
}

typedef struct {
    wy_tick_sink sink;
    float *kw;
} keeper;

static bool keep(wy_tick_sink *sink, const float *kw, const double *minutes G_GNUC_UNUSED, wy_tick from, wy_tick to)
{
    return kw && memcpy(((keeper *)sink)->kw + from, kw, (size_t)(to - from) * sizeof *kw);
}

wy_it_run *wy_it_run_to_keep(const wy_site *site, bool keeps_ticks, const wy_run_options *options, GError **error)
{
    g_autofree float *kw = keeps_ticks ? wy_large_new((size_t)site->period.length, sizeof *kw) : NULL;
    if (keeps_ticks && !kw)
        return wy_fail_system(error, "not enough memory to keep the load's ticks");
    wy_it_run *run = wy_it_run_new(site, kw ? &(keeper){{keep}, kw}.sink : NULL, options, error);
    if (run) {
        run->ticks_kw = g_steal_pointer(&kw);
        wy_result_drop_series(run->job_figures);
        g_clear_pointer(&run->load->ticks, wy_ticks_free);
    }
    return run;
}

void wy_it_run_free(wy_it_run *run)
{
    if (!run)
        return;
    wy_result_free(run->load_figures);
    wy_result_free(run->job_figures);
    wy_load_free(run->load);
    wy_causes_free(run->causes);
    g_free(run->ticks_kw);
    g_free(run);
}

bool wy_it_run_replay(const wy_it_run *run, wy_tick length, wy_tick_sink *sink, const wy_run_options *options,
                      GError **error)
{
    const wy_progress *progress = &options->progress;
    _Atomic wy_tick next = 0;
    _Atomic bool has_failed = false, is_cancelled = false;
#pragma omp parallel num_threads(options->threads)
    for (wy_tick from; !has_failed && !is_cancelled && (from = (next += WY_BLOCK) - WY_BLOCK) < length;) {
        wy_tick to = MIN(from + WY_BLOCK, length);
        if (!sink->take(sink, run->ticks_kw + from, run->it.kw, from, to))
            has_failed = true;
        if (omp_get_thread_num() == 0 && progress->report)
            is_cancelled = !progress->report((double)to / (double)length, progress->data);
    }
    if (has_failed)
        return wy_fail_system(error, "not enough memory for the 0.1 s pass");
    if (is_cancelled)
        g_set_error(error, WY_ERROR, WY_CANCELLED, "cancelled");
    return !is_cancelled;
}
