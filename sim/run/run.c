/* The stages of a run, in order. Each takes typed structs from the site and from the stage before it:
 *
 *     jobs -> scheduler -> placements -+-> IT load -> facility -> storage -> rules, bill, emissions
 *     requests ----------> placements -+
 *     it_load -----------> placements -+
 *
 * it_run.c has those up to the IT load, and supply.c those from there to the utility meter.
 *
 * The result is only written to. Its figures and warnings keep the order in which they are set here. */
#include "sim/run/run.h"

#include "core/result_parts.h"
#include "facility/accounts/tariff/figures.h"
#include "facility/accounts/tariff/shares.h"
#include "facility/load/figures.h"
#include "facility/load/parts.h"
#include "scheduler/serving/figures.h"
#include "sim/run/budget.h"
#include "sim/run/efficiency.h"
#include "sim/run/kept_loads.h"
#include "sim/run/meters_csv.h"
#include "sim/run/schedule.h"
#include "sim/run/supply.h"
#include "sim/scenario/fleet_totals.h"

static wy_result *start_result(const wy_site *site)
{
    wy_result *result = wy_result_new();
    wy_result_absorb(result, site->notes);
    result->scenario = wy_yaml_copy(site->notes->scenario);
    return result;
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

static bool report_accounts(const wy_site *site, const wy_it_run *run, const wy_site_load *drawn, wy_result *result,
                            GError **error)
{
    wy_billed_load billed = site->tariff || site->emissions ? wy_billed_load_of(drawn, result) : (wy_billed_load){0};
    g_autoptr(wy_bill) bill = site->tariff ? wy_bill_new(site->tariff, &billed) : NULL;
    wy_report_efficiency(site, run, drawn, bill ? bill->total : NAN, result);
    if (bill) {
        wy_report_bill(bill, result);
        if (!site->it_load && !report_shares(site, bill, run->load, result, error))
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

/* The series come last, because the result takes the loads' arrays instead of copying them. */
static bool report_series(const wy_site *site, const wy_it_run *run, const wy_supply *supply, wy_result *result,
                          GError **error)
{
    return wy_report_tenant_series(run->load, site->scheduler.tenants, result, error) &&
           wy_report_series(run->load, result, error) && wy_report_supply_series(supply, result, error) &&
           (!site->serving || wy_report_serving_series(site->serving, &site->fleet, site->demand, result, error));
}

/* The IT load of a run that may be another site's. */
static wy_it_load load_at(const wy_site *site, const wy_it_run *run)
{
    wy_it_load it = run->it;
    it.period = &site->period;
    return it;
}

/* A store with foresight must know the whole load before its first tick, so the site first runs by the minute. */
static wy_supply *run_minute_pass(const wy_site *site, const wy_it_run *kept, const wy_run_options *options,
                                  GError **error)
{
    g_autoptr(wy_load) load = kept ? NULL : wy_site_minutes(site, options, error);
    g_autoptr(wy_supply) supply = kept || load ? wy_supply_new(site, false, NULL, error) : NULL;
    if (!supply)
        return NULL;
    wy_it_load it = kept ? load_at(site, kept) : wy_it_load_of(load, site->settings->rated_it_kw);
    return wy_supply_run(supply, &it, options->threads, error) ? g_steal_pointer(&supply) : NULL;
}

/* Runs the rest of the supply, and returns every figure. With `has_series` the result takes the load's arrays. */
static wy_result *finish(const wy_it_run *run, wy_supply *supply, bool has_series, const wy_run_options *options,
                         GError **error)
{
    const wy_site *site = supply->site;
    wy_it_load it = load_at(site, run);
    if (!wy_supply_run(supply, &it, options->threads, error))
        return NULL;
    if (wy_has_plant(&site->facility) && options->meters_csv)
        wy_meters_csv_write(supply->facility, MAX(site->settings->step, WY_MINUTE), options->meters_csv);

    g_autoptr(wy_result) result = start_result(site);
    guint of_inputs = result->given_warnings->len;
    result->axis = run->load_figures->axis;
    wy_result_absorb(result, run->load_figures);
    wy_report_supply(supply, run->causes, result);
    if (!wy_report_budget(supply, &it, run->tick_excess, result, error) ||
        !report_accounts(site, run, &supply->drawn, result, error) ||
        (has_series && !report_series(site, run, supply, result, error)))
        return NULL;
    wy_result_absorb(result, run->job_figures);
    wy_result_take_series(result, run->job_figures);
    wy_hide_gpu_figures(&site->fleet, result);
    wy_result_put_warnings_last(result, of_inputs); /* a broken contract matters more than an assumed speed */
    return g_steal_pointer(&result);
}

wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error)
{
    bool keeps = wy_kept_loads_fit(options->kept_loads, site);
    const wy_it_run *kept = keeps ? wy_kept_load(site, options, error) : NULL;
    if (keeps && !kept)
        return NULL;
    bool by_tick = wy_supply_takes_ticks(site), looks_ahead = by_tick && wy_grid_needs_foresight(&site->grid);
    g_autoptr(wy_supply) minute_pass = looks_ahead ? run_minute_pass(site, kept, options, error) : NULL;
    g_autoptr(wy_supply) supply = minute_pass || !looks_ahead ? wy_supply_new(site, by_tick, minute_pass, error) : NULL;
    if (!supply)
        return NULL;
    wy_tick_sink *sink = wy_supply_sink(supply);
    if (kept)
        return !sink || wy_it_run_replay(kept, site->period.length, sink, options, error)
                   ? finish(kept, supply, false, options, error)
                   : NULL;
    g_autoptr(wy_it_run) own = wy_it_run_new(site, sink, options, error);
    return own ? finish(own, supply, true, options, error) : NULL;
}

wy_result *wy_site_check(const wy_site *site, GError **error)
{
    g_auto(wy_schedule) schedule = {0};
    return wy_schedule_open_jobs(&schedule, site, error) ? start_result(site) : NULL;
}
