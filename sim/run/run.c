/* The stages of a run, in order. Each takes typed structs from the site and from the stage before it:
 *
 *     jobs -> scheduler -> placements -+-> IT load -> facility -> storage -> rules, bill, emissions
 *     requests ----------> placements -+
 *     it_load -----------> placements -+
 *
 * The result is only written to. Its figures and warnings keep the order in which they are set here. */
#include "sim/run/run.h"

#include "facility/accounts/tariff/figures.h"
#include "facility/accounts/tariff/shares.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"
#include "facility/load/parts.h"
#include "scheduler/serving/figures.h"
#include "scheduler/serving/instances.h"
#include "sim/run/budget.h"
#include "sim/run/efficiency.h"
#include "sim/run/meters_csv.h"
#include "sim/run/schedule.h"
#include "sim/run/supply.h"
#include "sim/scenario/pools.h"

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
                         .capped = wy_scheduler_capped_traces(scheduler)};
    return wy_load_simulate(&spec, error);
}

/* A store with foresight must know the whole load before its first tick, so the site first runs by the minute. */
static wy_supply *rehearse(const wy_site *site, const wy_run_options *options, GError **error)
{
    g_auto(wy_schedule) schedule = {0};
    if (!wy_schedule_open(&schedule, site, NULL, error))
        return NULL;
    g_autoptr(wy_load) load = simulate_load(site, schedule.scheduler, 0, NULL, options, error);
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
    if (!site->it_load)
        wy_report_parts(load, site->scheduler.tenants, result);
    if (site->serving)
        wy_report_serving(site->serving, &site->fleet, site->demand ? it->kw : NULL, it->peak_kw, result);
    return true;
}

static bool report_shares(const wy_site *site, const wy_bill *bill, const wy_load *load, wy_result *result,
                          GError **error)
{
    wy_tenants tenants = site->scheduler.tenants;
    const char *pools[WY_MOST_POOLS], *names[WY_MOST_TENANTS];
    for (size_t i = 0; i < site->fleet.pool_count; i++)
        pools[i] = site->fleet.pools[i].name;
    for (size_t i = 0; i < tenants.count; i++)
        names[i] = tenants.items[i].name;
    wy_load_parts by_pool = {"pool", site->fleet.pool_count, pools, load->pool_kw},
                  by_tenant = {"tenant", tenants.count, names, load->tenant_kw};
    return wy_report_shares(bill, load->it_kw, by_pool, result, error) &&
           (!tenants.are_named || wy_report_shares(bill, load->it_kw, by_tenant, result, error));
}

static bool report_accounts(const wy_site *site, const wy_scheduler *scheduler, const wy_site_load *drawn,
                            const wy_load *load, wy_result *result, GError **error)
{
    wy_billed_load billed = site->tariff || site->emissions ? wy_billed_load_of(drawn, result) : (wy_billed_load){0};
    g_autoptr(wy_bill) bill = site->tariff ? wy_bill_new(site->tariff, &billed) : NULL;
    wy_report_efficiency(site, scheduler, load, drawn, bill ? bill->total : NAN, result);
    if (bill) {
        wy_report_bill(bill, result);
        if (!site->it_load && !report_shares(site, bill, load, result, error))
            return false;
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
    return true;
}

static const char *find_cause(const void *causes, wy_tick from, wy_tick to)
{
    return wy_cause_names[wy_causes_largest(causes, from, to, 0).cause];
}

/* The stages after the IT load, which know nothing of jobs. */
static bool run_supply(wy_supply *supply, const wy_it_load *it, const wy_causes *causes, const wy_run_options *options,
                       wy_result *result, GError **error)
{
    const wy_site *site = supply->site;
    if (!wy_supply_run(supply, it, options->threads, error))
        return false;
    wy_report_supply(supply, (wy_cause_finder){site->demand ? find_cause : NULL, causes}, result);
    if (wy_has_plant(&site->facility) && options->meters_csv)
        wy_meters_csv_write(supply->facility, MAX(site->settings->step, WY_MINUTE), options->meters_csv);
    return true;
}

/* The series come last, because the result takes the loads' arrays instead of copying them. */
static bool report_series(const wy_site *site, wy_load *load, const wy_supply *supply, wy_result *result,
                          GError **error)
{
    return wy_report_tenant_series(load, site->scheduler.tenants, result, error) &&
           wy_report_series(load, result, error) && wy_report_supply_series(supply, result, error) &&
           (!site->serving || wy_report_serving_series(site->serving, &site->fleet, site->demand, result, error));
}

wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error)
{
    bool by_tick = wy_supply_takes_ticks(site), rehearses = by_tick && wy_grid_needs_foresight(&site->grid);
    g_autoptr(wy_supply) rehearsal = rehearses ? rehearse(site, options, error) : NULL;
    g_autoptr(wy_supply) supply = rehearsal || !rehearses ? wy_supply_new(site, by_tick, rehearsal, error) : NULL;
    g_auto(wy_schedule) schedule = {0};
    if (!supply || !wy_schedule_open(&schedule, site, options->jobs_csv, error))
        return NULL;
    wy_scheduler *scheduler = schedule.scheduler;

    wy_tick tick_step = site->settings->resolution < WY_MINUTE ? MIN(site->settings->step, WY_MINUTE) : 0;
    wy_excess_sink excess;
    g_autoptr(wy_load) load =
        simulate_load(site, scheduler, tick_step, wy_budget_sink(supply, &excess), options, error);
    if (!load || !wy_schedule_finish(&schedule, &options->progress, error))
        return NULL;
    wy_it_load it = wy_it_load_of(load, site->settings->rated_it_kw);
    g_autoptr(wy_causes) causes = wy_scheduler_take_causes(scheduler);

    g_autoptr(wy_result) result = start_result(site);
    result->axis = (wy_axis){site->period.start_utc, site->period.length, site->settings->step};
    if (!report_it(site, load, &it, result, error))
        return NULL;
    if (site->demand)
        wy_report_drop(load, causes, result);

    if (!run_supply(supply, &it, causes, options, result, error) ||
        !wy_report_budget(supply, &it, excess.found, result, error) ||
        !report_accounts(site, scheduler, &supply->drawn, load, result, error) ||
        !report_series(site, load, supply, result, error))
        return NULL;

    bool has_no_queue = site->it_load || (site->serving && !site->demand);
    if (!has_no_queue && !wy_scheduler_report(scheduler, result, error))
        return NULL;
    wy_report_listed_jobs(&schedule.listed, result);
    wy_hide_gpu_figures(&site->fleet, result);
    return g_steal_pointer(&result);
}

wy_result *wy_site_check(const wy_site *site, GError **error)
{
    g_auto(wy_schedule) schedule = {0};
    return wy_schedule_open_jobs(&schedule, site, error) ? start_result(site) : NULL;
}
