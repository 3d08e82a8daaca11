#include "facility/load/excess.h"

#include <math.h>

#include "core/series.h"

const wy_term wy_excess_terms[] = {
    {"power_budget.excess_hours", "h", "Hours over the budget",
     "The minutes whose mean power is above their mean budget. At 0.1 s under the peak rule, at least the ticks that "
     "are."},
    {"power_budget.excess_peak_kw", "kW", "Largest excess", "The most by which one of them is."},
    {"power_budget.excess_mwh", "MWh", "Energy over the budget", "The sum of their excess."},
    {0},
};

/* As shares of the budget. Minutes are summed from floats that are exact to 6e-8, and ticks as floats throughout. */
#define MINUTE_ROUNDING 2e-7
#define TICK_ROUNDING 1e-4
/* Sums of multiples of this many kW x ticks are exact, in any order. */
#define GRAIN (1.0 / 1024)

wy_excess wy_excess_of_minutes(const double *kw, wy_tick length, const wy_stairs *budget_milliwatts)
{
    wy_excess found = {0};
    const wy_stair *stair = budget_milliwatts->stairs;
    for (size_t i = 0; i < (size_t)wy_steps(length, WY_MINUTE); i++) {
        wy_tick from = (wy_tick)i * WY_MINUTE, ticks = wy_step_ticks(i, WY_MINUTE, length);
        double budget_kw = wy_stairs_next_mean(budget_milliwatts, &stair, from, from + ticks) / 1e6,
               excess_kw = kw[i] - budget_kw;
        if (excess_kw > MINUTE_ROUNDING * budget_kw)
            found = (wy_excess){found.ticks + ticks, MAX(found.peak_kw, excess_kw),
                                found.kw_ticks + excess_kw * (double)ticks};
    }
    return found;
}

static void add_ticks(wy_excess *found, const float *kw, wy_tick count, double budget_kw)
{
    float most = 0, allowed = (float)(budget_kw * (1 + TICK_ROUNDING));
#pragma omp simd reduction(max : most)
    for (wy_tick i = 0; i < count; i++)
        most = MAX(most, kw[i]);
    if (most <= allowed)
        return;
    found->peak_kw = MAX(found->peak_kw, most - budget_kw);
    for (wy_tick i = 0; i < count; i++) {
        found->ticks += kw[i] > allowed;
        found->kw_ticks += kw[i] > allowed ? kw[i] - budget_kw : 0;
    }
}

static bool take(wy_tick_sink *sink, const float *kw, const double *minutes, wy_tick from, wy_tick to)
{
    wy_excess_sink *self = (wy_excess_sink *)sink;
    wy_excess own = {0};
    const wy_stair *stair = &self->budget_milliwatts->stairs[wy_stairs_find(self->budget_milliwatts, from)];
    for (wy_tick at = from; kw && at < to; at = stair++[1].from)
        add_ticks(&own, kw + (at - from), MIN(stair[1].from, to) - at, (double)stair->amount / 1e6);
    if (own.ticks) {
#pragma omp critical(wy_excess)
        self->found = (wy_excess){self->found.ticks + own.ticks, MAX(self->found.peak_kw, own.peak_kw),
                                  self->found.kw_ticks + ceil(own.kw_ticks / GRAIN) * GRAIN};
    }
    return self->next ? self->next->take(self->next, kw, minutes, from, to) : kw != NULL;
}

wy_excess_sink wy_excess_sink_of(const wy_stairs *budget_milliwatts, wy_tick_sink *next)
{
    return (wy_excess_sink){{take}, next, budget_milliwatts};
}

void wy_report_excess(wy_excess minutes, wy_excess ticks, wy_result *result)
{
    double hours = wy_hours(MAX(minutes.ticks, ticks.ticks)), peak_kw = MAX(minutes.peak_kw, ticks.peak_kw);
    wy_result_declare(result, wy_excess_terms);
    wy_result_set(result, hours, "power_budget.excess_hours");
    wy_result_set(result, peak_kw, "power_budget.excess_peak_kw");
    wy_result_set(result, MAX(minutes.kw_ticks, ticks.kw_ticks) / WY_HOUR / 1000, "power_budget.excess_mwh");
    if (hours > 0)
        wy_result_warn(result,
                       "the load passed the power budget for %.3g h, by up to %.6g kW; a budget does not hold against "
                       "idle power, serving, running jobs that power_steps cannot shed or had no notice for, an as-run "
                       "replay, or peaks "
                       "under the mean rule",
                       hours, peak_kw);
}
