/* The IT load beside its nameplate. */
#include "core/series.h"
#include "core/statistics.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"

const wy_term wy_power_terms[] = {
    {"it.energy_mwh", "MWh", "IT energy",
     "The energy of all nodes in service, busy or idle, and of `other_it`, over the period."},
    {"it.nameplate_mwh", "MWh", "Nameplate energy", "it.rated_kw x hours / 1,000."},
    {"it.mean_kw", "kW", "Mean IT power", "The mean over the period."},
    {"it.std_kw", "kW", "Standard deviation of IT power", "Of the one-minute means."},
    {"it.median_kw", "kW", "Median IT power", "Of the one-minute means."},
    {"it.p90_kw", "kW", "90th percentile IT power", "Of the one-minute means."},
    {"it.peak_kw", "kW", "Peak IT power", "The highest one-minute mean, at any step and resolution."},
    {"it.ceiling_kw", "kW", "Ceiling",
     "Every node in service at the greater of idle and its traces' highest reading, which no schedule can exceed."},
    {"it.rated_kw", "kW", "Rated IT power", "The mean over the period of the sum of the nameplates in service."},
    {"it.peak_rated_kw", "kW", "Highest rated IT power", "The highest sum of the nameplates in service."},
    {"it.capacity_factor", "1", "Capacity factor",
     "it.mean_kw / it.rated_kw. It already contains duty, idling and queueing."},
    {"it.peak_factor", "1", "Peak factor", "it.peak_kw / it.peak_rated_kw."},
    {"it.peak_to_average", "1", "Peak to average", "it.peak_kw / it.mean_kw."},
    {"monthly", "", "By month", "Table: a row for each local month that the period touches."},
    {"monthly.month", "", "Month", "The year and month."},
    {"monthly.hours", "h", "Hours", "The hours of that month within the period."},
    {"monthly.energy_mwh", "MWh", "IT energy", "The IT energy of those hours."},
    {"monthly.nameplate_mwh", "MWh", "Nameplate", "The rated power over those hours."},
    {"monthly.peak_kw", "kW", "Peak", "Their highest one-minute mean."},
    {"load_duration", "", "Load duration curve", "Curve: the one-minute means in falling order."},
    {"load_duration.share_of_time", "1", "Share of time", "How much of the period the load is at or above it_kw."},
    {"load_duration.it_kw", "kW", "IT power", "The one-minute mean."},
    {0},
};

enum { CURVE_STEPS = 200 };

wy_moments wy_moments_of(const double *minutes, wy_tick length)
{
    double mean = wy_series_integral(minutes, WY_MINUTE, 0, length) / (double)length, squares = 0;
    for (size_t i = 0; i < (size_t)wy_steps(length, WY_MINUTE); i++)
        squares += (minutes[i] - mean) * (minutes[i] - mean) * (double)wy_step_ticks(i, WY_MINUTE, length);
    return (wy_moments){mean, sqrt(squares / (double)length)};
}

wy_it_load wy_it_load_of(const wy_load *load, double stated_kw)
{
    wy_tick length = load->period->length;
    double peak_kw = load->it_kw[0];
    for (wy_tick minute = 1; minute * WY_MINUTE < length; minute++)
        peak_kw = MAX(peak_kw, load->it_kw[minute]);
    double peak_rated_kw = isnan(stated_kw) ? wy_fleet_highest_kw(load->fleet, WY_RATED_POWER, 0, length) : stated_kw;
    return (wy_it_load){load->period, load->it_kw, peak_kw, peak_rated_kw,
                        wy_fleet_is_measured(load->fleet) ? 0 : wy_load_gpu_hours(load)};
}

static void report_months(const wy_it_load *it, const wy_fleet *fleet, double stated_kw, wy_result *result)
{
    const wy_period *period = it->period;
    wy_frame *frame = wy_result_add_frame(result, "monthly", false);
    for (wy_tick from = 0, to; from < period->length; from = to) {
        to = wy_period_month_end(period, from);
        double peak_kw = 0, rated_kw = isnan(stated_kw) ? wy_fleet_mean_kw(fleet, WY_RATED_POWER, from, to) : stated_kw;
        for (wy_tick minute = from / WY_MINUTE; minute * WY_MINUTE < to; minute++)
            peak_kw = MAX(peak_kw, it->kw[minute]);
        wy_frame_put_text(frame, "month", wy_period_month(period, from).text);
        wy_frame_put(frame, "hours", wy_hours(to - from));
        wy_frame_put(frame, "energy_mwh", wy_series_integral(it->kw, WY_MINUTE, from, to) / WY_HOUR / 1000);
        wy_frame_put(frame, "nameplate_mwh", rated_kw * wy_hours(to - from) / 1000);
        wy_frame_put(frame, "peak_kw", peak_kw);
    }
}

bool wy_report_power(const wy_it_load *it, const wy_fleet *fleet, double stated_kw, wy_result *result, GError **error)
{
    wy_tick length = it->period->length;
    double shares[CURVE_STEPS + 1], quantiles[CURVE_STEPS + 1];
    for (int i = 0; i <= CURVE_STEPS; i++)
        shares[i] = (double)i / CURVE_STEPS;
    if (!wy_quantiles(it->kw, (size_t)wy_steps(length, WY_MINUTE), shares, CURVE_STEPS + 1, quantiles, error))
        return false;

    double rated_kw = isnan(stated_kw) ? wy_fleet_mean_kw(fleet, WY_RATED_POWER, 0, length) : stated_kw;
    wy_moments kw = wy_moments_of(it->kw, length);

    const char *unrated = "it_load has no nameplate; rated_it_kw gives one";
    wy_result_declare(result, wy_power_terms);
    wy_result_set(result, kw.mean * wy_hours(length) / 1000, "it.energy_mwh");
    wy_result_set_or(result, rated_kw * wy_hours(length) / 1000, unrated, "it.nameplate_mwh");
    wy_result_set(result, kw.mean, "it.mean_kw");
    wy_result_set(result, kw.std, "it.std_kw");
    wy_result_set(result, quantiles[CURVE_STEPS / 2], "it.median_kw");
    wy_result_set(result, quantiles[CURVE_STEPS * 9 / 10], "it.p90_kw");
    wy_result_set(result, it->peak_kw, "it.peak_kw");
    wy_result_set_or(result,
                     wy_fleet_is_measured(fleet) ? NAN : wy_fleet_highest_kw(fleet, WY_CEILING_POWER, 0, length),
                     "the load is measured", "it.ceiling_kw");
    wy_result_set_or(result, rated_kw, unrated, "it.rated_kw");
    wy_result_set_or(result, it->peak_rated_kw, unrated, "it.peak_rated_kw");
    wy_result_set_or(result, kw.mean / rated_kw, unrated, "it.capacity_factor");
    wy_result_set_or(result, it->peak_kw / it->peak_rated_kw, unrated, "it.peak_factor");
    wy_result_set_or(result, kw.mean > 0 ? it->peak_kw / kw.mean : NAN, "the load is zero", "it.peak_to_average");

    report_months(it, fleet, stated_kw, result);
    wy_frame *curve = wy_result_add_frame(result, "load_duration", true);
    for (int i = 0; i <= CURVE_STEPS; i++) {
        wy_frame_put(curve, "share_of_time", shares[i]);
        wy_frame_put(curve, "it_kw", quantiles[CURVE_STEPS - i]);
    }
    return true;
}
