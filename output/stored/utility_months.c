#include "output/stored/utility_months.h"

#include <math.h>
#include <string.h>

#include "core/result_parts.h"
#include "core/series.h"
#include "output/format.h"

typedef struct {
    double hours, energy_mwh, peak_kw, peak_15min_kw;
} totals;

static totals plus(totals a, totals b)
{
    return (totals){a.hours + b.hours, a.energy_mwh + b.energy_mwh, fmax(a.peak_kw, b.peak_kw),
                    fmax(a.peak_15min_kw, b.peak_15min_kw)};
}

static void put_totals(wy_frame *table, const char *column, const char *name, totals sum)
{
    wy_frame_put_text(table, column, name);
    wy_frame_put(table, "hours", sum.hours);
    wy_frame_put(table, "energy_mwh", sum.energy_mwh);
    wy_frame_put(table, "mean_kw", sum.energy_mwh * 1000 / sum.hours);
    wy_frame_put(table, "peak_kw", sum.peak_kw);
    wy_frame_put(table, "peak_15min_kw", sum.peak_15min_kw);
    wy_frame_put(table, "load_factor", sum.energy_mwh * 1000 / sum.hours / sum.peak_kw);
}

static double peak_15min_kw(const wy_axis *axis, const double *kw, wy_tick start, wy_tick end)
{
    const wy_tick window = 15 * WY_MINUTE;
    double peak_kw = NAN;
    end = window % axis->step ? start : MIN(end, axis->length - window + 1);
    for (wy_tick at = wy_steps(start, window) * window; at < end; at += window)
        peak_kw = fmax(peak_kw, wy_series_integral(kw, axis->step, at, at + window) / (double)window);
    return peak_kw;
}

void wy_utility_add_months(const wy_result *run, const wy_frame *own, const double *kw, wy_result *data)
{
    g_autoptr(wy_zone) zone = wy_result_zone(run);
    wy_period period = {run->axis.start_utc, run->axis.length, .zone = zone};
    wy_frame *months = wy_result_add_frame(data, "utility_months", false),
             *years = wy_result_add_frame(data, "utility_years", false);
    const totals none = {0, 0, NAN, NAN};
    totals year = none, all = none;
    wy_tick start = 0;
    for (size_t row = 0; row < wy_frame_rows(own) && start < period.length; row++) {
        wy_tick end = wy_period_month_end(&period, start);
        wy_label name = wy_period_month(&period, start);
        totals month = {wy_hours(end - start), wy_frame_number(own, "energy_mwh", row),
                        wy_frame_number(own, "peak_kw", row), peak_15min_kw(&run->axis, kw, start, end)};
        put_totals(months, "month", name.text, month);
        year = plus(year, month);
        all = plus(all, month);
        start = end;
        if (start < period.length && !g_str_has_suffix(name.text, "-12"))
            continue;
        *strrchr(name.text, '-') = '\0';
        put_totals(years, "year", name.text, year);
        year = none;
    }
    double mean = all.energy_mwh * 1000 / all.hours;
    const char *unknown = "the run does not give it";
    wy_result_set_or(data, all.peak_kw, unknown, "utility.peak_kw");
    wy_result_set_or(data, all.energy_mwh, unknown, "utility.energy_mwh");
    wy_result_set_or(data, mean, unknown, "utility.mean_kw");
    wy_result_set_or(data, mean / all.peak_kw, "there is no load", "utility.load_factor");
}
