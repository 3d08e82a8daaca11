/* Each meter on its own: its records, total and peak. */
#include <math.h>

#include "facility/audit/meters/state.h"

/* By kind: how figures' names end, and the total in a reading x an hour. */
static const struct {
    const char *unit, *rate, *total, *estimated;
    double total_size;
} kinds[] = {
    [WY_ELECTRIC_METER] = {"kW", "kw", "energy_mwh", "estimated_mwh", 1e-3},
    [WY_HEAT_METER] = {"kW", "kw", "energy_mwh", "estimated_mwh", 1e-3},
    [WY_FLOW_METER] = {"L/s", "l_per_s", "volume_m3", "estimated_m3", 3.6},
    [WY_WATER_METER] = {"L/s", "l_per_s", "volume_m3", "estimated_m3", 3.6},
    [WY_THERMOMETER] = {"degC", "c"},
};

/* Estimates leave the readings here, so that no peak, balance or ratio rests on one. */
static void report_totals(wy_result *result, const wy_meter *meter)
{
    const wy_channel *readings = &meter->readings;
    double sum = 0, estimated = 0, peak = -INFINITY;
    wy_tick ticks = 0, peak_utc = 0;
    for (size_t i = 0; i < readings->count; i++) {
        double value = readings->values[i], amount = value * (double)wy_channel_ticks(readings, i);
        if (isnan(value))
            continue;
        sum += amount;
        ticks += wy_channel_ticks(readings, i);
        if (meter->is_estimated[i]) {
            estimated += amount;
            readings->values[i] = NAN;
        } else if (value > peak) {
            peak = value;
            peak_utc = readings->edges[i];
        }
    }
    const char *name = meter->name, *rate = kinds[meter->kind].rate, *reason = "it has no reading";
    double size = ticks ? kinds[meter->kind].total_size / WY_HOUR : NAN;
    if (kinds[meter->kind].total) {
        wy_result_set_or(result, sum * size, reason, "meters.%s.%s", name, kinds[meter->kind].total);
        wy_result_set_or(result, estimated * size, reason, "meters.%s.%s", name, kinds[meter->kind].estimated);
    }
    wy_result_set_or(result, sum / (double)ticks, reason, "meters.%s.mean_%s", name, rate);
    wy_result_set_or(result, peak, "it has no measured interval", "meters.%s.peak_%s", name, rate);
    if (isfinite(peak))
        wy_result_set_text(result, wy_time_text(peak_utc).text, "meters.%s.peak_time", name);
}

static bool report_records(const wy_audit *audit, const wy_meter *meter, wy_frame *changes, GError **error)
{
    const wy_meter_keys *keys = meter->keys;
    wy_tick utc = 0;
    if (!wy_audit_time(audit, wy_yaml_get(keys->node, "calibrated"), &utc, error))
        return false;
    wy_civil day = wy_civil_at(audit->zone, utc);
    g_autofree char *date = g_strdup_printf("%04d-%02d-%02d", day.year, day.month, day.day);
    const char *const texts[][2] = {
        {"kind", wy_meter_kind_names[meter->kind]},
        {"role", wy_meter_role_names[meter->role]},
        {"parent", keys->parent},
        {"level", keys->level < 0 ? NULL : wy_meter_level_names[keys->level]},
        {"location", keys->location},
        {"calibrated", keys->calibrated ? date : NULL},
        {"step", meter->step_text.text},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            wy_result_set_text(audit->result, texts[i][1], "meters.%s.%s", meter->name, texts[i][0]);
    if (!isnan(keys->accuracy))
        wy_result_set(audit->result, keys->accuracy, "meters.%s.accuracy_share", meter->name);
    if (!isnan(keys->accuracy_k))
        wy_result_set(audit->result, keys->accuracy_k, "meters.%s.accuracy_k", meter->name);
    for (size_t i = 0; i < keys->changes.count; i++) {
        wy_frame_put_text(changes, "meter", meter->name);
        wy_frame_put_text(changes, "time", wy_time_text(meter->changes[i].utc).text);
        wy_frame_put_text(changes, "note", wy_item(keys->changes, const wy_change_keys *, i)->note);
    }
    return true;
}

static bool add_meter_series(wy_result *result, const wy_meter *meter, GError **error)
{
    g_autofree char *name = g_strconcat("readings.", meter->name, NULL), *most = g_strconcat("highest_", name, NULL);
    if (!wy_audit_add_series(result, &meter->readings, name, most, error))
        return false;
    for (guint i = result->series->len - 2; i < result->series->len; i++)
        ((wy_series *)result->series->pdata[i])->term.unit = kinds[meter->kind].unit;
    return true;
}

bool wy_audit_report_meters(const wy_audit *audit, GError **error)
{
    wy_audit_report_period(audit);
    wy_frame *events = wy_result_add_frame(audit->result, "meter_events", false);
    wy_frame *changes = wy_result_add_frame(audit->result, "meter_changes", false);
    for (const wy_meter *meter = audit->meters; meter < audit->meters + audit->count; meter++) {
        if (!report_records(audit, meter, changes, error))
            return false;
        wy_meter_report_events(audit, meter, events);
        report_totals(audit->result, meter);
        if (!add_meter_series(audit->result, meter, error))
            return false;
    }
    return true;
}
