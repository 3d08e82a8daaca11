/* The time axis of the result, and readings laid on it for charts. */
#include "core/series.h"

#include "facility/audit/meters/state.h"

enum { MOST_SERIES_STEPS = 9000 };

void wy_audit_report_period(const wy_audit *audit)
{
    static const wy_tick steps[] = {WY_MINUTE, 15 * WY_MINUTE, WY_HOUR, 6 * WY_HOUR, WY_DAY, WY_WEEK};
    wy_tick start = WY_NEVER, end = -WY_NEVER;
    for (size_t i = 0; i < audit->count; i++) {
        const wy_channel *readings = &audit->meters[i].readings;
        start = MIN(start, readings->edges[0]);
        end = MAX(end, readings->edges[readings->count]);
    }
    size_t choice = 0;
    while (choice + 1 < G_N_ELEMENTS(steps) && wy_steps(end - start, steps[choice]) > MOST_SERIES_STEPS)
        choice++;
    audit->result->axis = (wy_axis){start, end - start, steps[choice]};
    wy_result_set_text(audit->result, wy_time_text(start).text, "period.start");
    wy_result_set_text(audit->result, wy_time_text(end).text, "period.end");
    wy_result_set_text(audit->result, wy_zone_name(audit->zone), "period.timezone");
}

bool wy_audit_add_series(wy_result *result, const wy_channel *channel, const char *name, const char *most_name,
                         GError **error)
{
    wy_axis axis = result->axis;
    size_t count = wy_result_steps(result), first = 0;
    g_autofree double *means = wy_series_new(count, error), *most = means ? wy_series_new(count, error) : NULL;
    if (!most)
        return false;
    for (size_t step = 0; step < count; step++) {
        wy_tick from = axis.start_utc + (wy_tick)step * axis.step, ticks = 0;
        wy_tick to = from + wy_step_ticks(step, axis.step, axis.length);
        while (first < channel->count && channel->edges[first + 1] <= from)
            first++;
        most[step] = NAN;
        for (size_t i = first; i < channel->count && channel->edges[i] < to; i++) {
            if (isnan(channel->values[i]))
                continue;
            wy_tick shared = MIN(channel->edges[i + 1], to) - MAX(channel->edges[i], from);
            means[step] += channel->values[i] * (double)shared;
            most[step] = ticks ? MAX(most[step], channel->values[i]) : channel->values[i];
            ticks += shared;
        }
        means[step] = ticks ? means[step] / (double)ticks : NAN;
    }
    wy_result_add_series(result, name, g_steal_pointer(&means));
    if (most_name)
        wy_result_add_series(result, most_name, g_steal_pointer(&most));
    return true;
}
