/* The energy, the peaks and the series at the utility meter. */
#include "facility/grid/figures.h"

#include "core/series.h"

const wy_term wy_grid_terms[] = {
    {"grid.energy_mwh", "MWh", "Energy from the grid",
     "At the utility meter: the facility's, plus what storage loses and the change in what it holds."},
    {"grid.peak_kw", "kW", "Peak at the meter", "The highest one-minute mean after storage."},
    {"grid.peak_time", "", "Time of the peak at the meter", "The start of the first minute that reaches it."},
    {"grid.peaks_kw.*", "kW", "Peak at the meter over *", "As peaks_kw, after storage."},
    {"grid.swings_kw.*", "kW", "Swing at the meter within *", "As swings_kw, after storage."},
    {"grid.covers", "", "The meter covers", "IT only, or the facility and how it was modeled."},
    {"grid_monthly", "", "At the meter, by month", "Table: a row for each local month that the period touches."},
    {"grid_monthly.month", "", "Month", "The year and month."},
    {"grid_monthly.energy_mwh", "MWh", "Energy", "Of that month's hours within the period."},
    {"grid_monthly.peak_kw", "kW", "Peak", "Their highest one-minute mean."},
    {0},
};

const wy_term wy_grid_series_terms[] = {
    {"grid_kw", "kW", "Power at the meter", "Series, with `storage` or `grid`: the mean after storage."},
    {"grid_min_kw", "kW", "Lowest power at the meter", "Series, if a step has several ticks or minutes: the lowest."},
    {"grid_max_kw", "kW", "Highest power at the meter", "Series: the same for the highest."},
    {"contract_kw", "kW", "Contract", "Series, where the contract changes: its mean."},
    {"storage.*.charge_kwh", "kWh", "Charge of *", "Series: the mean of what it holds after each tick or minute."},
    {"storage.*.charge_min_kwh", "kWh", "Lowest charge of *", "Series, if a step has several of those: the lowest."},
    {"storage.*.charge_max_kwh", "kWh", "Highest charge of *", "Series: the same for the highest."},
    {0},
};

static void report_months(const wy_billed_load *billed, wy_result *result)
{
    const wy_period *period = &billed->period;
    wy_frame *months = wy_result_add_frame(result, "grid_monthly", false);
    for (wy_tick from = 0, to; from < period->length; from = to) {
        to = wy_period_month_end(period, from);
        size_t first = (size_t)(from / WY_MINUTE), end = (size_t)wy_steps(to, WY_MINUTE);
        wy_frame_put_text(months, "month", wy_period_month(period, from).text);
        wy_frame_put(months, "energy_mwh", wy_billed_load_kwh(billed, from, to) / 1000);
        wy_frame_put(months, "peak_kw", wy_extent_of(billed->kw + first, end - first).most + billed->overhead_kw);
    }
}

void wy_report_grid(const wy_grid_load *load, const wy_billed_load *billed, wy_result *result)
{
    const wy_period *period = &billed->period;
    const double *kw = load->meter->minutes;
    const char *no_peak = isnan(billed->overhead_kw) ? billed->no_demand : NULL;
    double peak_kw = wy_extent_of(kw, (size_t)wy_steps(period->length, WY_MINUTE)).most;
    wy_tick minute = 0;
    while (kw[minute] < peak_kw)
        minute++;
    wy_result_declare(result, wy_grid_terms);
    wy_result_set(result, wy_billed_load_kwh(billed, 0, period->length) / 1000, "grid.energy_mwh");
    wy_result_set_or(result, no_peak ? NAN : peak_kw, no_peak, "grid.peak_kw");
    if (!no_peak)
        wy_result_set_text(result, wy_time_text(period->start_utc + minute * WY_MINUTE).text, "grid.peak_time");
    wy_report_watch(load->meter, "grid.", no_peak, result);
    wy_result_set_text(result, billed->covers, "grid.covers");
    if (load->spec.grid->is_stated)
        report_months(billed, result);
}

static bool add_contract(const wy_contract *contract, wy_result *result, GError **error)
{
    const wy_axis *axis = &result->axis;
    bool changes = false;
    for (size_t i = 0; i < contract->count; i++)
        changes |= contract->phases[i].from_utc > axis->start_utc &&
                   contract->phases[i].from_utc < axis->start_utc + axis->length;
    double *kw = changes ? wy_series_new(wy_result_steps(result), error) : NULL;
    for (size_t i = 0, count = wy_result_steps(result); kw && i < count; i++) {
        wy_tick from = axis->start_utc + (wy_tick)i * axis->step;
        kw[i] = wy_contract_mean(contract, from, from + wy_step_ticks(i, axis->step, axis->length));
    }
    if (kw)
        wy_result_add_series(result, "contract_kw", kw);
    return kw || !changes;
}

bool wy_report_grid_series(const wy_grid_load *load, wy_result *result, GError **error)
{
    const wy_grid *grid = load->spec.grid;
    wy_result_declare(result, wy_grid_series_terms);
    if (!wy_step_series_store(&load->meter->series, load->meter->minutes, "grid", "kw", result, error) ||
        !add_contract(&grid->contract, result, error))
        return false;
    for (size_t i = 0; i < grid->store_count; i++) {
        g_autofree char *stem = g_strdup_printf("storage.%s.charge", grid->stores[i].name);
        if (!wy_step_series_store(&load->stores[i]->charge, NULL, stem, "kwh", result, error))
            return false;
    }
    return true;
}
