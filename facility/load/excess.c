/* How far a load passed its power budget. */
#include "core/series.h"
#include "facility/load/figures.h"

const wy_term wy_excess_terms[] = {
    {"power_budget.excess_hours", "h", "Hours over the budget",
     "The minutes whose mean IT power is above their mean budget."},
    {"power_budget.excess_peak_kw", "kW", "Largest excess", "The most by which one of them is."},
    {"power_budget.excess_mwh", "MWh", "Energy over the budget", "The sum of their excess."},
    {0},
};

void wy_report_excess(const wy_it_load *it, const wy_stairs *budget_milliwatts, wy_result *result)
{
    wy_tick length = it->period->length, over = 0;
    double peak_kw = 0, kw_ticks = 0;
    for (size_t i = 0; i < (size_t)wy_steps(length, WY_MINUTE); i++) {
        wy_tick from = (wy_tick)i * WY_MINUTE, ticks = wy_step_ticks(i, WY_MINUTE, length);
        double budget_kw = wy_stairs_mean(budget_milliwatts, from, from + ticks) / 1e6,
               excess_kw = it->kw[i] - budget_kw;
        if (excess_kw <= 1e-9 * budget_kw) /* rounding */
            continue;
        over += ticks;
        peak_kw = MAX(peak_kw, excess_kw);
        kw_ticks += excess_kw * (double)ticks;
    }
    wy_result_declare(result, wy_excess_terms);
    wy_result_set(result, wy_hours(over), "power_budget.excess_hours");
    wy_result_set(result, peak_kw, "power_budget.excess_peak_kw");
    wy_result_set(result, kw_ticks / WY_HOUR / 1000, "power_budget.excess_mwh");
    if (over)
        wy_result_warn(
            result,
            "the load passed the power budget for %.3g h, by up to %.4g kW; a budget does not hold against idle power, "
            "jobs that outrun their limits, an as-run replay, or peaks under the mean rule",
            wy_hours(over), peak_kw);
}
