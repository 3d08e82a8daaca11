#include "facility/load/parts.h"

#include "core/series.h"

const wy_term wy_part_terms[] = {
    {"it.by_tenant.*.energy_mwh", "MWh", "IT energy of *",
     "The whole energy of the nodes that one tenant's jobs hold, unless they are paused. Of a shared node, its share."},
    {"it.by_tenant.*.peak_kw", "kW", "Peak IT power of *", "The highest one-minute mean of that."},
    {"it.by_pool.*.peak_kw", "kW", "Peak IT power of *", "it.peak_kw of one pool."},
    {"it.idle_mwh", "MWh", "Energy of idle nodes",
     "Of the pools that take jobs: nodes without one, under repair or paused. With the tenants', serving.energy_mwh "
     "and it.other_mwh it makes it.energy_mwh."},
    {"tenant_kw.*", "kW", "*", "Series: the mean power of the nodes that one tenant holds, from one-minute means."},
    {"untenanted_kw", "kW", "Idle, serving and other IT", "Series, with tenants: the rest of it_kw."},
    {"tenant_stack", "", "IT power by tenant",
     "Curve: the tenants' mean power and then the rest, each on top of the one before."},
    {"tenant_stack.tenant", "", "Tenant", "Its name."},
    {"tenant_stack.day", "d", "Time from the period's start", "The middle of one of up to 360 equal spans."},
    {"tenant_stack.below_kw", "kW", "Power below", "Of the tenants before it."},
    {"tenant_stack.top_kw", "kW", "IT power", "That and its own."},
    {0},
};

const wy_term wy_drop_terms[] = {
    {"largest_drop.kw", "kW", "Largest drop",
     "The most that a minute's mean IT power is below that of two minutes before. The minute between holds the step."},
    {"largest_drop.time", "", "Time of the largest drop", "When its cause happened, or else the start of that minute."},
    {"largest_drop.cause", "", "Cause of the largest drop",
     "The event that took most power off within those minutes, such as `a save` or `a failure`. If none took a quarter "
     "of "
     "the drop, `the jobs' own steps`."},
    {"drop_excerpt", "", "The hour around the largest drop", "Curve: each minute of it."},
    {"drop_excerpt.time_min", "min", "Time from the drop", "The middle of the minute, from largest_drop.time."},
    {"drop_excerpt.it_kw", "kW", "IT power", "The mean over the minute."},
    {0},
};

static double peak_of(const double *minutes, wy_tick length)
{
    double peak = minutes[0];
    for (wy_tick minute = 1; minute * WY_MINUTE < length; minute++)
        peak = MAX(peak, minutes[minute]);
    return peak;
}

static double idle_mwh(const wy_load *load)
{
    const wy_fleet *fleet = load->fleet;
    double w_ticks = 0, length = (double)load->period->length;
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        double node_ticks = wy_stairs_mean(&fleet->pools[pool].nodes, 0, load->period->length) * length;
        for (size_t trace = 0; trace < fleet->trace_count; trace++) {
            const wy_usage *usage = &load->usage[wy_pool_trace_index(fleet, trace, pool)];
            node_ticks -= usage->node_ticks - usage->overbooked_node_ticks;
        }
        w_ticks += fleet->pools[pool].is_closed ? 0 : MAX(node_ticks, 0) * fleet->pools[pool].hardware.idle_w;
    }
    return w_ticks / WY_HOUR / 1e6;
}

static void report_stack(const wy_load *load, wy_tenants tenants, wy_result *result)
{
    enum { MOST_SPANS = 360 };
    wy_tick length = load->period->length, span = wy_steps(length, MOST_SPANS * WY_MINUTE) * WY_MINUTE;
    double below_kw[MOST_SPANS] = {0};
    wy_frame *curve = wy_result_add_frame(result, "tenant_stack", true);
    for (size_t i = 0; i <= tenants.count; i++)
        for (wy_tick from = 0; from < length; from += span) {
            bool is_rest = i == tenants.count;
            wy_tick to = MIN(from + span, length);
            double *kw = &below_kw[from / span];
            wy_frame_put_text(curve, "tenant", is_rest ? "idle, serving and other IT" : tenants.items[i].name);
            wy_frame_put(curve, "day", wy_hours(from + to) / 48);
            wy_frame_put(curve, "below_kw", *kw);
            *kw = (is_rest ? 0 : *kw) +
                  wy_series_integral(is_rest ? load->it_kw : load->tenant_kw[i], WY_MINUTE, from, to) /
                      (double)(to - from);
            wy_frame_put(curve, "top_kw", *kw);
        }
}

void wy_report_parts(const wy_load *load, wy_tenants tenants, wy_result *result)
{
    wy_tick length = load->period->length;
    wy_result_declare(result, wy_part_terms);
    wy_result_set(result, idle_mwh(load), "it.idle_mwh");
    for (size_t i = 0; i < load->fleet->pool_count; i++)
        wy_result_set(result, peak_of(load->pool_kw[i] ? load->pool_kw[i] : load->it_kw, length),
                      "it.by_pool.%s.peak_kw", load->fleet->pools[i].name);
    for (size_t i = 0; tenants.are_named && i < tenants.count; i++) {
        const char *name = tenants.items[i].name;
        wy_result_set(result, wy_series_integral(load->tenant_kw[i], WY_MINUTE, 0, length) / WY_HOUR / 1000,
                      "it.by_tenant.%s.energy_mwh", name);
        wy_result_set(result, peak_of(load->tenant_kw[i], length), "it.by_tenant.%s.peak_kw", name);
    }
    if (tenants.are_named)
        report_stack(load, tenants, result);
}

/* Below a minute, each step repeats its minute. */
static bool store_minutes(wy_result *result, const char *name, double **minutes, GError **error)
{
    wy_tick step = result->axis.step;
    if (step >= WY_MINUTE)
        return wy_series_store(result, name, minutes, WY_MINUTE, WY_MEAN, error);
    double *steps = wy_series_new(wy_result_steps(result), error);
    for (size_t i = 0; steps && i < wy_result_steps(result); i++)
        steps[i] = (*minutes)[(wy_tick)i * step / WY_MINUTE];
    if (steps)
        wy_result_add_series(result, name, steps);
    return steps;
}

bool wy_report_tenant_series(wy_load *load, wy_tenants tenants, wy_result *result, GError **error)
{
    if (!tenants.are_named)
        return true;
    wy_result_declare(result, wy_part_terms);
    size_t minutes = (size_t)wy_steps(load->period->length, WY_MINUTE);
    g_autofree double *rest_kw = wy_series_new(minutes, error);
    if (!rest_kw)
        return false;
    for (size_t minute = 0; minute < minutes; minute++) {
        double kw = load->it_kw[minute];
        for (size_t i = 0; i < tenants.count; i++)
            kw -= load->tenant_kw[i][minute];
        rest_kw[minute] = MAX(kw, 0);
    }
    for (size_t i = 0; i < tenants.count; i++) {
        g_autofree char *name = g_strconcat("tenant_kw.", tenants.items[i].name, NULL);
        if (!store_minutes(result, name, &load->tenant_kw[i], error))
            return false;
    }
    return store_minutes(result, "untenanted_kw", &rest_kw, error);
}

void wy_report_drop(const wy_load *load, const wy_causes *causes, wy_result *result)
{
    const wy_tick around = 30, minutes = wy_steps(load->period->length, WY_MINUTE);
    const double *kw = load->it_kw;
    wy_tick at = 0;
    double drop_kw = 0;
    for (wy_tick minute = 1; minute + 1 < minutes; minute++) {
        double own_kw = kw[minute - 1] - kw[minute + 1];
        if (own_kw > drop_kw + 1e-6 * kw[minute - 1]) { /* the first of equals, but for rounding */
            drop_kw = own_kw;
            at = minute;
        }
    }
    wy_result_declare(result, wy_drop_terms);
    wy_result_set(result, drop_kw, "largest_drop.kw");
    if (!at)
        return;
    wy_load_step step = wy_causes_largest(causes, (at - 1) * WY_MINUTE + 1, (at + 2) * WY_MINUTE - 1, -1);
    if (-step.kw < drop_kw / 4)
        step = (wy_load_step){WY_NO_CAUSE, at * WY_MINUTE};
    wy_result_set_text(result, wy_time_text(load->period->start_utc + step.at).text, "largest_drop.time");
    wy_result_set_text(result, wy_cause_names[step.cause], "largest_drop.cause");
    wy_frame *curve = wy_result_add_frame(result, "drop_excerpt", true);
    for (wy_tick minute = MAX(at - around, 0); minute < MIN(at + around + 1, minutes); minute++) {
        wy_frame_put(curve, "time_min", (double)(minute * WY_MINUTE - step.at) / WY_MINUTE + 0.5);
        wy_frame_put(curve, "it_kw", kw[minute]);
    }
}
