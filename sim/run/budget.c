#include "sim/run/budget.h"

#include <math.h>

#include "core/series.h"

const wy_term wy_budget_event_terms[] = {
    {"power_budget.deepest.kw", "kW", "Lowest budget", "That of the deepest event."},
    {"power_budget.deepest.start", "", "Start of the deepest event",
     "Of the stretches at the lowest budget, the one before which the load was highest."},
    {"power_budget.deepest.hours", "h", "Length of the deepest event", "Within the period."},
    {"power_budget.deepest.before_kw", "kW", "Load before it", "The highest minute of the day before it."},
    {"power_budget.deepest.peak_kw", "kW", "Load in it", "Its highest whole minute."},
    {"power_budget.deepest.middle", "", "Middle of its chart",
     "Its middle or, if it lasts for days, its highest minute."},
    {"power_budget.deepest.span", "", "Span of its chart", "How much time the report shows around that."},
    {"budget_kw", "kW", "Power budget",
     "Series: at power_budget.at. While there is none, it stands at the IT nameplate or the highest load, if that is "
     "more."},
    {0},
};

#define LONGEST_CHARTED (3 * WY_DAY)

/* The one-minute means at the budget's place. The caller frees them. */
static double *held_load(const wy_supply *supply, const wy_it_load *it, GError **error)
{
    const wy_facility *facility = &supply->site->facility;
    bool at_meter = supply->site->budget.at == WY_AT_METER;
    size_t count = (size_t)wy_steps(it->period->length, WY_MINUTE);
    double *kw = wy_series_new(count, error);
    for (size_t i = 0; kw && i < count; i++) {
        kw[i] = at_meter && wy_has_plant(facility) ? supply->facility->kw[i] : it->kw[i];
        if (at_meter && facility->model == WY_STATED_PUE)
            kw[i] = isnan(facility->peak_overhead_kw) ? kw[i] * facility->pue : kw[i] + facility->peak_overhead_kw;
    }
    return kw;
}

typedef struct {
    wy_tick at;
    double kw; /* NAN if there is no minute */
} highest_minute;

/* Of the whole minutes in [from, to). */
static highest_minute highest_of(const double *kw, wy_tick from, wy_tick to)
{
    highest_minute highest = {from, NAN};
    for (wy_tick minute = wy_steps(MAX(from, 0), WY_MINUTE); minute < to / WY_MINUTE; minute++)
        if (!(kw[minute] <= highest.kw))
            highest = (highest_minute){minute * WY_MINUTE, kw[minute]};
    return highest;
}

static void report_deepest(const wy_stairs *budget, const wy_period *period, const double *kw, wy_result *result)
{
    const wy_stair *first = &budget->stairs[wy_stairs_find(budget, 0)], *deepest = NULL;
    int64_t lowest = WY_UNBOUNDED_MILLIWATTS;
    for (const wy_stair *stair = first; stair->from < period->length; stair++)
        lowest = MIN(lowest, stair->amount);
    double before_kw = NAN;
    for (const wy_stair *stair = first; lowest < WY_UNBOUNDED_MILLIWATTS && stair->from < period->length; stair++) {
        double own_kw = stair->amount == lowest ? highest_of(kw, stair->from - WY_DAY, stair->from).kw : NAN;
        if (stair->amount == lowest && (isnan(before_kw) || own_kw > before_kw)) {
            deepest = stair;
            before_kw = own_kw;
        }
    }
    if (!deepest)
        return;
    wy_tick from = MAX(deepest->from, 0), to = MIN(deepest[1].from, period->length);
    highest_minute within = highest_of(kw, from, to);
    wy_tick span = CLAMP(wy_steps(3 * (to - from), WY_HOUR) * WY_HOUR, 12 * WY_HOUR, LONGEST_CHARTED);
    wy_tick middle = to - from < LONGEST_CHARTED ? from + (to - from) / 2 : within.at;
    wy_result_set(result, (double)lowest / 1e6, "power_budget.deepest.kw");
    wy_result_set_text(result, wy_time_text(period->start_utc + from).text, "power_budget.deepest.start");
    wy_result_set(result, wy_hours(to - from), "power_budget.deepest.hours");
    wy_result_set_or(result, before_kw, "it starts with the period", "power_budget.deepest.before_kw");
    wy_result_set_or(result, within.kw, "it holds no whole minute", "power_budget.deepest.peak_kw");
    wy_result_set_text(result, wy_time_text(period->start_utc + middle).text, "power_budget.deepest.middle");
    wy_result_set_text(result, wy_duration_text(MAX(MIN(span, period->length - WY_MINUTE), 1)).text,
                       "power_budget.deepest.span");
}

static bool add_series(const wy_stairs *budget, double unbounded_kw, wy_result *result, GError **error)
{
    g_auto(wy_stairs) shown = wy_stairs_copy(budget);
    for (wy_stair *stair = shown.stairs; stair->from < WY_NEVER; stair++)
        if (stair->amount == WY_UNBOUNDED_MILLIWATTS)
            stair->amount = llround(1e6 * fmin(unbounded_kw, 1e9));
    const wy_axis *axis = &result->axis;
    double *kw = wy_series_new(wy_result_steps(result), error);
    if (!kw)
        return false;
    const wy_stair *stair = shown.stairs;
    for (wy_tick from = 0, i = 0; from < axis->length; from += axis->step)
        kw[i++] = wy_stairs_next_mean(&shown, &stair, from, MIN(from + axis->step, axis->length)) / 1e6;
    wy_result_add_series(result, "budget_kw", kw);
    return true;
}

bool wy_report_budget(const wy_supply *supply, const wy_it_load *it, wy_excess ticks, wy_result *result, GError **error)
{
    const wy_stairs *budget = &supply->site->budget.stated;
    if (!budget->count)
        return true;
    g_autofree double *kw = held_load(supply, it, error);
    if (!kw)
        return false;
    wy_tick length = it->period->length;
    wy_report_excess(wy_excess_of_minutes(kw, length, budget), ticks, result);
    wy_result_declare(result, wy_budget_event_terms);
    report_deepest(budget, it->period, kw, result);
    return add_series(budget, fmax(it->peak_rated_kw, highest_of(kw, 0, length).kw), result, error);
}
