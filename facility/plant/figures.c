/* The facility's energy, peak and PUE, for the period and by month. */
#include "facility/plant/figures.h"

#include <math.h>

#include "core/series.h"

const wy_term wy_facility_terms[] = {
    {"facility.energy_mwh", "MWh", "Facility energy",
     "The energy that the facility draws: at the utility meter, unless there is storage."},
    {"facility.overhead_mwh", "MWh", "Overhead energy", "facility.energy_mwh less it.energy_mwh."},
    {"facility.mean_kw", "kW", "Mean facility power", "Its mean."},
    {"facility.peak_kw", "kW", "Peak facility power",
     "The highest one-minute mean. With a stated PUE, it.peak_kw plus peak_overhead_kw."},
    {"facility.peak_time", "", "Time of the facility's peak", "The start of the first minute that reaches it."},
    {"facility.peaks_kw.*", "kW", "Facility peak over *", "With a plant: as peaks_kw, for the facility."},
    {"facility.swings_kw.*", "kW", "Facility swing within *", "With a plant: as swings_kw, for the facility."},
    {"facility.pue", "1", "PUE", "facility.energy_mwh / it.energy_mwh."},
    {"facility.dcie", "1", "DCiE", "it.energy_mwh / facility.energy_mwh."},
    {"facility.pue_is", "", "PUE and DCiE are", "annual for twelve continuous months, and otherwise interim."},
    {"facility.origin", "", "Facility model", "stated PUE, plant, or hypothetical plant."},
    {"facility.limits.*.capacity_kw", "kW", "Capacity, *",
     "In the minute of least headroom. The limits are contract (after storage), transformer, ups (with a unit out) and "
     "pdu, and in kW "
     "of heat air, liquid, chillers, rejection, and cooling, which is the tightest of those four."},
    {"facility.limits.*.headroom_kw", "kW", "Headroom, *",
     "The least of capacity less load in any minute; negative if it is overloaded."},
    {"facility.limits.*.hours_above", "h", "Hours above capacity, *", "The time for which the load exceeds it."},
    {"facility_monthly", "", "Facility by month", "Table: a row for each local month that the period touches."},
    {"facility_monthly.month", "", "Month", "The year and month."},
    {"facility_monthly.it_mwh", "MWh", "IT energy", "Of that month's hours within the period."},
    {"facility_monthly.overhead_mwh", "MWh", "Overhead", "Of the same hours."},
    {"facility_monthly.energy_mwh", "MWh", "Facility energy", "Their sum."},
    {"facility_monthly.pue", "1", "Interim PUE", "The ratio of those energies."},
    {"facility_monthly.dcie", "1", "Interim DCiE", "Its inverse."},
    {"facility_monthly.peak_kw", "kW", "Facility peak", "With a plant: the highest one-minute mean."},
    {"facility_monthly.water_m3", "m3", "Water", "With a tower: its make-up water."},
    {0},
};

void wy_put_facility_month(wy_frame *frame, const wy_period *period, wy_tick from, double it_mwh, double facility_mwh)
{
    wy_frame_put_text(frame, "month", wy_period_month(period, from).text);
    wy_frame_put(frame, "it_mwh", it_mwh);
    wy_frame_put(frame, "overhead_mwh", facility_mwh - it_mwh);
    wy_frame_put(frame, "energy_mwh", facility_mwh);
    wy_frame_put(frame, "pue", it_mwh > 0 ? facility_mwh / it_mwh : NAN);
    wy_frame_put(frame, "dcie", facility_mwh > 0 ? it_mwh / facility_mwh : NAN);
}

static bool is_twelve_months(const wy_period *period)
{
    wy_civil start = wy_civil_at(period->zone, period->start_utc);
    wy_tick a_year_on = wy_days_since_epoch(start.year + 1, start.month, start.day) * WY_DAY + start.time_of_day;
    return wy_zone_to_utc(period->zone, a_year_on) == period->start_utc + period->length;
}

void wy_report_facility_energy(const wy_period *period, wy_tick ticks, double it_mwh, double facility_mwh, double pue,
                               wy_result *result)
{
    bool is_annual = ticks == period->length && is_twelve_months(period);
    for (const wy_term *term = wy_facility_terms; !is_annual && term->name; term++)
        if (g_str_equal(term->name, "facility.pue") || g_str_equal(term->name, "facility.dcie")) {
            g_autofree char *label = g_strconcat("Interim ", term->label, NULL);
            wy_result_declare_copy(result, &(wy_term){term->name, term->unit, label, term->help});
        }
    wy_result_set(result, facility_mwh, "facility.energy_mwh");
    wy_result_set(result, facility_mwh - it_mwh, "facility.overhead_mwh");
    wy_result_set(result, facility_mwh * 1000 / wy_hours(ticks), "facility.mean_kw");
    wy_result_set_or(result, pue, "the IT load is zero", "facility.pue");
    wy_result_set_or(result, 1 / pue, "the IT load is zero", "facility.dcie");
    wy_result_set_text(result, is_annual ? "annual" : "interim", "facility.pue_is");
}

static void report_stated_pue(const wy_facility *facility, const wy_it_load *it, wy_frame *months, wy_result *result)
{
    const wy_period *period = it->period;
    double pue = facility->pue;
    for (wy_tick from = 0, to; from < period->length; from = to) {
        to = wy_period_month_end(period, from);
        double mwh = wy_series_integral(it->kw, WY_MINUTE, from, to) / WY_HOUR / 1000;
        wy_put_facility_month(months, period, from, mwh, pue * mwh);
    }

    double mean_kw = wy_series_integral(it->kw, WY_MINUTE, 0, period->length) / (double)period->length;
    double it_mwh = mean_kw * wy_hours(period->length) / 1000;
    wy_report_facility_energy(period, period->length, it_mwh, pue * it_mwh, pue, result);
    wy_result_set_or(result, it->peak_kw + facility->peak_overhead_kw, WY_NO_STATED_PEAK, "facility.peak_kw");
    if (facility->peak_overhead_kw < (pue - 1) * mean_kw * (1 - 1e-9))
        wy_result_warn(result, "facility.peak_overhead_kw is %g kW, below the mean overhead of %.0f kW at a PUE of %g",
                       facility->peak_overhead_kw, (pue - 1) * mean_kw, pue);
}

static void report_plant(const wy_facility_load *load, wy_frame *months, wy_result *result)
{
    const wy_period *period = load->it.period;
    wy_tick from = 0;
    for (const wy_plant_totals *month = load->months; month < load->months + load->month_count; month++) {
        wy_put_facility_month(months, period, from, wy_plant_mwh(month, WY_IT_KW), wy_plant_mwh(month, WY_UTILITY_KW));
        wy_frame_put(months, "peak_kw", month->most[WY_UTILITY_KW]);
        if (load->plant.cooling.type == WY_TOWER)
            wy_frame_put(months, "water_m3", wy_plant_water_m3(&load->plant, month));
        from = wy_period_month_end(period, from);
    }
    const wy_plant_totals *totals = &load->totals;
    double it_mwh = wy_plant_mwh(totals, WY_IT_KW), facility_mwh = wy_plant_mwh(totals, WY_UTILITY_KW);
    wy_report_facility_energy(period, period->length, it_mwh, facility_mwh, it_mwh > 0 ? facility_mwh / it_mwh : NAN,
                              result);
    wy_result_set(result, totals->most[WY_UTILITY_KW], "facility.peak_kw");
    wy_result_set_text(result, wy_time_text(period->start_utc + totals->peak_at).text, "facility.peak_time");
    wy_report_plant_parts(&load->plant, totals, result);
}

void wy_report_facility(const wy_facility_load *load, wy_result *result)
{
    if (load->facility->model == WY_NO_FACILITY)
        return;
    wy_result_declare(result, wy_facility_terms);
    wy_frame *months = wy_result_add_frame(result, "facility_monthly", false);
    if (wy_has_plant(load->facility))
        report_plant(load, months, result);
    else
        report_stated_pue(load->facility, &load->it, months, result);
}
