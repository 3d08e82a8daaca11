#include "sim/run/supply.h"

#include "facility/audit/meter_plan/plan.h"
#include "facility/grid/record.h"
#include "facility/plant/figures.h"
#include "facility/storage/figures.h"

bool wy_supply_takes_ticks(const wy_site *site)
{
    return site->settings->resolution < WY_MINUTE && (wy_has_plant(&site->facility) || site->grid.is_stated);
}

static bool open_stream(wy_supply *supply, GError **error)
{
    const wy_site *site = supply->site;
    bool has_plant = wy_has_plant(&site->facility);
    double stated_kw = site->settings->rated_it_kw;
    if (has_plant)
        supply->plant = wy_facility_sized_plant(
            &site->facility,
            isnan(stated_kw) ? wy_fleet_highest_kw(&site->fleet, WY_RATED_POWER, 0, site->period.length) : stated_kw);
    wy_site_load stated = {site->facility.model, .peak_overhead_kw = site->facility.peak_overhead_kw};
    supply->stream =
        wy_tick_stream_new(supply->grid, has_plant ? &supply->plant : NULL, wy_site_overhead_kw(&stated), error);
    return supply->stream;
}

wy_supply *wy_supply_new(const wy_site *site, bool by_tick, const wy_supply *minute_pass, GError **error)
{
    g_autoptr(wy_supply) supply = g_new(wy_supply, 1);
    *supply = (wy_supply){site};
    if (site->facility.model == WY_NO_FACILITY && !site->grid.is_stated && !site->tariff)
        return g_steal_pointer(&supply);
    wy_grid_spec spec = {&site->period,
                         &site->grid,
                         site->tariff,
                         by_tick ? 1 : WY_MINUTE,
                         by_tick ? site->settings->step : WY_MINUTE,
                         minute_pass ? minute_pass->grid : NULL};
    supply->grid = wy_grid_load_new(&spec, error);
    return supply->grid && (!by_tick || open_stream(supply, error)) ? g_steal_pointer(&supply) : NULL;
}

void wy_supply_free(wy_supply *supply)
{
    if (!supply)
        return;
    wy_facility_load_free(supply->facility);
    wy_tick_stream_free(supply->stream);
    wy_grid_load_free(supply->grid);
    g_free(supply);
}

wy_tick_sink *wy_supply_sink(const wy_supply *supply)
{
    return supply->stream ? wy_tick_stream_sink(supply->stream) : NULL;
}

bool wy_supply_run(wy_supply *supply, const wy_it_load *it, int threads, GError **error)
{
    const wy_grid *grid = &supply->site->grid;
    const wy_swing_losses *losses = supply->stream ? wy_tick_stream_losses(supply->stream) : NULL;
    supply->facility = wy_facility_run(&supply->site->facility, it, losses, threads, error);
    if (!supply->facility || (supply->grid && !wy_grid_load_finish(supply->grid, &supply->facility->drawn, error)))
        return false;
    supply->drawn = supply->facility->drawn;
    supply->drawn.grid_kw = supply->grid && grid->store_count ? supply->grid->meter->minutes : NULL;
    wy_billed_load billed = wy_billed_load_of(&supply->drawn, NULL);
    if (grid->contract.count)
        supply->facility->totals.margins[WY_CONTRACT_LIMIT] = wy_contract_margin(&grid->contract, &billed);
    return true;
}

/* A plant lists the contract among its own limits. */
static void report_facility(const wy_supply *supply, wy_result *result)
{
    const wy_facility_load *facility = supply->facility;
    wy_report_facility(facility, result);
    if (wy_has_plant(facility->facility)) {
        wy_report_watch(&supply->grid->facility, "facility.", NULL, result);
        wy_report_meter_plan(&facility->plant, &facility->totals, result);
    } else if (supply->site->grid.contract.count) {
        wy_result_declare(result, wy_facility_terms);
        wy_report_margin(facility->totals.margins[WY_CONTRACT_LIMIT], "facility.limits.contract.", WY_NO_STATED_PEAK,
                         result);
    }
}

void wy_report_supply(const wy_supply *supply, const wy_causes *causes, wy_result *result)
{
    const wy_site *site = supply->site;
    if (!supply->grid)
        return;
    report_facility(supply, result);
    for (size_t i = 0; i < site->grid.store_count; i++)
        wy_report_storage(supply->grid->stores[i], &supply->grid->cuts[i], site->tariff, &supply->facility->drawn,
                          result);
    wy_billed_load billed = wy_billed_load_of(&supply->drawn, NULL);
    wy_report_grid(supply->grid, &billed, result);
    wy_report_contract(&site->grid.contract, &billed, !wy_has_plant(&site->facility), result);
    wy_report_rules(supply->grid, causes, result);
    wy_report_record(supply->grid, causes, result);
}

bool wy_report_supply_series(const wy_supply *supply, wy_result *result, GError **error)
{
    if (wy_has_plant(&supply->site->facility)) {
        const wy_watch *facility = &supply->grid->facility;
        wy_result_declare(result, wy_plant_series_terms);
        if (!wy_step_series_store(&facility->series, facility->minutes, "facility", "kw", result, error) ||
            !wy_report_weather_series(&supply->facility->plant, result, error))
            return false;
    }
    return !supply->site->grid.is_stated || wy_report_grid_series(supply->grid, result, error);
}
