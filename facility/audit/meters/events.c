/* What befell a meter: the spans in which it is missing, estimated or odd. */
#include "facility/audit/meters/state.h"

static const char *const event_names[] = {"missing",  "estimated", "zero",  "negative",
                                          "rollover", "reset",     "stray", "leap"};

static void add_event(const wy_meter *meter, wy_meter_event_kind kind, size_t first, size_t end)
{
    wy_meter_event event = {kind, meter->readings.edges[first], meter->readings.edges[end], end - first};
    g_array_append_val(meter->events, event);
}

/* WY_EVENT_KINDS for an interval like any other. */
static wy_meter_event_kind state_at(const wy_meter *meter, size_t index)
{
    double value = meter->readings.values[index];
    if (isnan(value))
        return WY_MISSING_EVENT;
    if (meter->is_estimated[index])
        return WY_ESTIMATED_EVENT;
    if (value > 0 || meter->kind == WY_THERMOMETER)
        return WY_EVENT_KINDS;
    return value < 0 ? WY_NEGATIVE_EVENT : WY_ZERO_EVENT;
}

static void find_spans(const wy_meter *meter)
{
    const wy_channel *readings = &meter->readings;
    for (size_t first = 0, end; first < readings->count; first = end) {
        wy_meter_event_kind kind = state_at(meter, first);
        for (end = first + 1; end < readings->count && state_at(meter, end) == kind;)
            end++;
        if (kind != WY_EVENT_KINDS)
            add_event(meter, kind, first, end);
    }
}

/* A chiller may well stand still, but a site and its IT do not. */
static bool zeros_are_odd(const wy_meter *meter)
{
    return meter->kind == WY_ELECTRIC_METER &&
           (meter->role == WY_CHECK_ROLE ? !meter->parent : meter->role <= WY_IT_ROLE);
}

static void warn_of_events(const wy_audit *audit, const wy_meter *meter, const size_t *counts,
                           const wy_meter_event *longest)
{
    bool is_register = meter->keys->source.is_register;
    const char *const words[WY_EVENT_KINDS][2] = {
        [WY_MISSING_EVENT] = {"has no reading", "they add nothing to its total"},
        [WY_ESTIMATED_EVENT] = {"is estimated", "they count in its total alone"},
        [WY_ZERO_EVENT] = {"reads zero", is_register ? "if the meter was out, empty the readings that it repeats"
                                                     : "if the meter was out, add `missing: 0`"},
        [WY_NEGATIVE_EVENT] = {"is negative", "if that marks a fault, list the value under `missing`"},
        [WY_RESET_EVENT] = {"is reset", meter->keys->source.rollover > 0 || meter->keys->changes.count
                                            ? "the use across a reset is unknown"
                                            : "if the register rolls over, state `rollover`"},
        [WY_LEAP_EVENT] = {"leaps",
                           "that rise is in its total, so if it is false, record a replacement under `changes` "
                           "or list the reading under `missing`"},
    };
    for (wy_meter_event_kind kind = 0; kind < WY_EVENT_KINDS; kind++)
        if (counts[kind] && words[kind][0] && (kind != WY_ZERO_EVENT || zeros_are_odd(meter)))
            wy_result_warn(audit->result, "meter %s %s in %zu of %zu intervals, for longest from %s to %s; %s",
                           meter->name, words[kind][0], counts[kind], meter->readings.count,
                           wy_time_text(longest[kind].from).text, wy_time_text(longest[kind].to).text, words[kind][1]);
    double missing_share = (double)counts[WY_MISSING_EVENT] / (double)meter->readings.count;
    if (counts[WY_MISSING_EVENT] == meter->readings.count)
        wy_audit_fault(audit, meter->name, "%s has no reading in the period", meter->name);
    else if (missing_share > audit->keys->max_missing)
        wy_audit_fault(audit, meter->name, "%s lacks %.3g %% of its intervals, and max_missing allows %g %%",
                       meter->name, 100 * missing_share, 100 * audit->keys->max_missing);
}

void wy_meter_report_events(const wy_audit *audit, const wy_meter *meter, wy_frame *frame)
{
    size_t counts[WY_EVENT_KINDS] = {0}, spans[WY_EVENT_KINDS] = {0};
    wy_meter_event longest[WY_EVENT_KINDS] = {0};
    find_spans(meter);
    for (guint i = 0; i < meter->events->len; i++) {
        const wy_meter_event *event = &g_array_index(meter->events, wy_meter_event, i);
        counts[event->kind] += event->intervals;
        if (event->intervals > longest[event->kind].intervals)
            longest[event->kind] = *event;
        if (spans[event->kind]++ >= WY_MOST_SPANS_LISTED)
            continue;
        wy_frame_put_text(frame, "meter", meter->name);
        wy_frame_put_text(frame, "event", event_names[event->kind]);
        wy_frame_put_text(frame, "start", wy_time_text(event->from).text);
        wy_frame_put_text(frame, "end", wy_time_text(event->to).text);
        wy_frame_put(frame, "intervals", (double)event->intervals);
    }
    wy_result_set_count(audit->result, (int64_t)meter->readings.count, "meters.%s.intervals.expected", meter->name);
    for (wy_meter_event_kind kind = 0; kind < WY_EVENT_KINDS; kind++)
        if (kind >= WY_ROLLOVER_EVENT && meter->keys->source.is_register)
            wy_result_set_count(audit->result, (int64_t)spans[kind], "meters.%s.register.%ss", meter->name,
                                event_names[kind]);
        else if (kind < (meter->kind == WY_THERMOMETER ? WY_ZERO_EVENT : WY_ROLLOVER_EVENT))
            wy_result_set_count(audit->result, (int64_t)counts[kind], "meters.%s.intervals.%s", meter->name,
                                event_names[kind]);
    warn_of_events(audit, meter, counts, longest);
}
