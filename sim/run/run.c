/* The stages of a run, in order. Each takes typed structs from the site and from the stage before it:
 *
 *     jobs -> scheduler -> placements -+-> IT load -> facility -> storage -> rules, bill, emissions
 *     requests ----------> placements -+
 *     it_load -----------> placements -+
 *
 * The result is only written to. Its figures and warnings keep the order in which they are set here. */
#include "sim/run/run.h"

#include "facility/accounts/tariff/figures.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"
#include "scheduler/serving/figures.h"
#include "scheduler/serving/instances.h"
#include "sim/run/jobs_csv.h"
#include "sim/run/meters_csv.h"
#include "sim/run/supply.h"
#include "sim/scenario/pools.h"

static bool open_jobs(const wy_site *site, wy_job_source **jobs, GError **error)
{
    *jobs = site->demand ? site->demand->open(site->demand, error) : NULL;
    return *jobs || !site->demand;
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
                         .sink = sink};
    return wy_load_simulate(&spec, error);
}

/* A store with foresight must know the whole load before its first tick, so the site first runs by the minute. */
static wy_supply *rehearse(const wy_site *site, const wy_run_options *options, GError **error)
{
    g_autoptr(wy_job_source) jobs = NULL;
    if (!open_jobs(site, &jobs, error))
        return NULL;
    wy_scheduler_spec scheduling = site->scheduler;
    scheduling.jobs = jobs;
    g_autoptr(wy_scheduler) scheduler = wy_scheduler_new(&scheduling, error);
    g_autoptr(wy_load) load = scheduler ? simulate_load(site, scheduler, 0, NULL, options, error) : NULL;
    g_autoptr(wy_supply) supply = load ? wy_supply_new(site, false, NULL, error) : NULL;
    if (!supply)
        return NULL;
    wy_it_load it = wy_it_load_of(load, site->settings->rated_it_kw);
    return wy_supply_run(supply, &it, options->threads, error) ? g_steal_pointer(&supply) : NULL;
}

static wy_result *start_result(const wy_site *site)
{
    wy_result *result = wy_result_new();
    wy_result_absorb(result, site->notes);
    result->scenario = wy_yaml_copy(site->notes->scenario);
    return result;
}

static bool report_it(const wy_site *site, const wy_load *load, const wy_it_load *it, wy_result *result, GError **error)
{
    if (!wy_report_power(it, &site->fleet, site->settings->rated_it_kw, result, error) ||
        !wy_report_peaks(load, result, error) || (!site->it_load && !wy_report_use(load, result, error)))
        return false;
    if (site->scheduler.budget_milliwatts)
        wy_report_excess(it, &site->budget.stated, result);
    if (site->serving)
        wy_report_serving(site->serving, &site->fleet, site->demand ? it->kw : NULL, it->peak_kw, result);
    return true;
}

static void report_accounts(const wy_site *site, const wy_site_load *drawn, wy_result *result)
{
    wy_billed_load billed = site->tariff || site->emissions ? wy_billed_load_of(drawn, result) : (wy_billed_load){0};
    if (site->tariff) {
        g_autoptr(wy_bill) bill = wy_bill_new(site->tariff, &billed);
        wy_report_bill(bill, result);
    } else {
        wy_result_declare(result, wy_cost_terms);
        wy_result_set_absent(result, "the scenario has no tariff", "cost.total");
    }
    if (site->emissions) {
        wy_report_emissions(site->emissions, &billed, result);
    } else {
        wy_result_declare(result, wy_emission_terms);
        wy_result_set_absent(result, "the scenario has no emission factor", "emissions.location_t");
    }
}

/* The stages after the IT load, which know nothing of jobs. */
static bool run_supply(wy_supply *supply, const wy_it_load *it, const wy_run_options *options, wy_result *result,
                       GError **error)
{
    const wy_site *site = supply->site;
    if (!wy_supply_run(supply, it, options->threads, error))
        return false;
    wy_report_supply(supply, (wy_cause_finder){0}, result);
    if (wy_has_plant(&site->facility) && options->meters_csv)
        wy_meters_csv_write(supply->facility, MAX(site->settings->step, WY_MINUTE), options->meters_csv);
    report_accounts(site, &supply->drawn, result);
    return true;
}

/* The series come last, because the result takes the loads' arrays instead of copying them. */
static bool report_series(const wy_site *site, wy_load *load, const wy_supply *supply, wy_result *result,
                          GError **error)
{
    return wy_report_series(load, result, error) && wy_report_supply_series(supply, result, error) &&
           (!site->serving || wy_report_serving_series(site->serving, &site->fleet, site->demand, result, error));
}

wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error)
{
    bool by_tick = wy_supply_takes_ticks(site), rehearses = by_tick && wy_grid_needs_foresight(&site->grid);
    g_autoptr(wy_supply) rehearsal = rehearses ? rehearse(site, options, error) : NULL;
    g_autoptr(wy_supply) supply = rehearsal || !rehearses ? wy_supply_new(site, by_tick, rehearsal, error) : NULL;
    g_autoptr(wy_job_source) jobs = NULL;
    if (!supply || !open_jobs(site, &jobs, error))
        return NULL;

    wy_scheduler_spec scheduling = site->scheduler;
    scheduling.jobs = jobs;
    g_auto(wy_jobs_csv) rows = {0};
    if (options->jobs_csv)
        scheduling.listener = wy_jobs_csv_begin(&rows, options->jobs_csv, site, jobs);
    g_autoptr(wy_scheduler) scheduler = wy_scheduler_new(&scheduling, error);

    wy_tick tick_step = site->settings->resolution < WY_MINUTE ? MIN(site->settings->step, WY_MINUTE) : 0;
    g_autoptr(wy_load) load =
        scheduler ? simulate_load(site, scheduler, tick_step, wy_supply_sink(supply), options, error) : NULL;
    if (!load || !count_waiting(scheduler, &options->progress, error))
        return NULL;
    wy_it_load it = wy_it_load_of(load, site->settings->rated_it_kw);

    g_autoptr(wy_result) result = start_result(site);
    result->axis = (wy_axis){site->period.start_utc, site->period.length, site->settings->step};
    if (!report_it(site, load, &it, result, error))
        return NULL;

    if (!run_supply(supply, &it, options, result, error) || !report_series(site, load, supply, result, error))
        return NULL;

    bool has_no_queue = site->it_load || (site->serving && !site->demand);
    if (!has_no_queue && !wy_scheduler_report(scheduler, result, error))
        return NULL;
    wy_hide_gpu_figures(&site->fleet, result);
    return g_steal_pointer(&result);
}

wy_result *wy_site_check(const wy_site *site, GError **error)
{
    g_autoptr(wy_job_source) jobs = NULL;
    return open_jobs(site, &jobs, error) ? start_result(site) : NULL;
}
