/* The cooling load, from loops and heat meters, and the kW a ton. */
#include <math.h>

#include "facility/audit/meters/state.h"

static wy_channel *of_loop(const wy_audit *audit, const char *loop, wy_meter_role role)
{
    wy_meter *meter = audit->meters;
    while (meter->role != role || g_strcmp0(meter->keys->loop, loop) != 0)
        meter++;
    return &meter->readings;
}

/* Flow x range is taken in each matched interval, since a product of longer means would be another figure. */
static wy_channel *loop_heat(const wy_audit *audit, wy_meter *flow)
{
    g_autoptr(GPtrArray) three = g_ptr_array_new();
    for (wy_meter_role role = WY_FLOW_ROLE; role <= WY_RETURN_ROLE; role++)
        g_ptr_array_add(three, of_loop(audit, flow->keys->loop, role));

    /* Its edges are among the flow meter's. */
    wy_tick *edges = g_new0(wy_tick, flow->readings.count + 1);
    wy_channel *heat = g_new(wy_channel, 1);
    *heat = (wy_channel){0, edges, g_new(double, flow->readings.count)};
    g_ptr_array_add(audit->memory, edges);
    g_ptr_array_add(audit->memory, heat->values);
    g_ptr_array_add(audit->memory, heat);

    double kw_ticks = 0;
    wy_tick ticks = 0;
    g_auto(wy_match) match = wy_match_start(three, 0, NULL);
    while (wy_match_next(&match)) {
        if (heat->count && edges[heat->count] < match.from)
            heat->values[heat->count++] = NAN;
        double kw = WY_WATER_KJ_PER_L_K * match.means[0] * (match.means[2] - match.means[1]);
        edges[heat->count] = match.from;
        heat->values[heat->count++] = kw;
        edges[heat->count] = match.to;
        kw_ticks += kw * (double)match.ticks;
        ticks += match.ticks;
    }
    if (!ticks)
        wy_audit_fault(audit, flow->name, "%s and its thermometers " WY_UNMATCHED, flow->name);
    if (kw_ticks < 0)
        wy_audit_fault(audit, flow->name,
                       "the water of %s returns colder than it is supplied; check which thermometer has which role",
                       flow->name);
    return heat;
}

static void report_load(wy_result *result, const GPtrArray *loads)
{
    double kwh = 0, peak_kw = NAN;
    wy_tick ticks = 0;
    g_auto(wy_match) match = wy_match_start(loads, 0, NULL);
    while (wy_match_next(&match)) {
        double kw = wy_match_sum(&match, 0, loads->len);
        kwh += kw * wy_hours(match.ticks);
        peak_kw = fmax(peak_kw, kw);
        ticks += match.ticks;
    }
    const char *reason = "the meters of the load share no interval";
    wy_result_set_or(result, ticks ? kwh / 1000 : NAN, reason, "facility.cooling.heat_mwh");
    wy_result_set_or(result, kwh / WY_KW_PER_TON / wy_hours(ticks), reason, "facility.cooling.mean_tons");
    wy_result_set_or(result, peak_kw / WY_KW_PER_TON, reason, "facility.cooling.peak_tons");
}

static void report_kw_per_ton(wy_result *result, const GPtrArray *channels, guint loads)
{
    double kwh = 0, ton_hours = 0;
    wy_tick ticks = 0;
    g_auto(wy_match) match = wy_match_start(channels, 0, NULL);
    while (wy_match_next(&match)) {
        ton_hours += wy_match_sum(&match, 0, loads) / WY_KW_PER_TON * wy_hours(match.ticks);
        kwh += wy_match_sum(&match, loads, channels->len) * wy_hours(match.ticks);
        ticks += match.ticks;
    }
    wy_result_set_or(result, ton_hours > 0 ? kwh / ton_hours : NAN,
                     "there is no load in the intervals that its meters share", "facility.cooling.kw_per_ton");
    wy_result_set(result, wy_hours(ticks), "facility.cooling.matched_hours");
}

void wy_audit_report_cooling(const wy_audit *audit)
{
    g_autoptr(GPtrArray) channels = g_ptr_array_new();
    for (size_t i = 0; i < audit->count; i++)
        if (audit->meters[i].role == WY_FLOW_ROLE)
            g_ptr_array_add(channels, loop_heat(audit, &audit->meters[i]));
    guint loads = wy_audit_add_role(audit, WY_LOAD_ROLE, channels);
    if (loads)
        report_load(audit->result, channels);
    guint count = wy_audit_add_role(audit, WY_COOLING_ROLE, channels);
    if (loads && count > loads)
        report_kw_per_ton(audit->result, channels, loads);
    else if (count)
        wy_result_set_absent(audit->result,
                             loads ? "it needs a meter with role: cooling"
                                   : "it needs a meter with role: load, or three with flow, supply and return",
                             "facility.cooling.kw_per_ton");
}
