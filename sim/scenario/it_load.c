#include "sim/scenario/it_load.h"

#include <math.h>

#include "facility/load/measured.h"
#include "readers/series/period.h"
#include "sim/scenario/fleet_totals.h"
#include "sim/scenario/period.h"

const char *const wy_it_load_drops[] = {"other_it", "jobs",          "tenants",     "serving",
                                        "traces",   "trace_library", "calibration", NULL};

static bool check_alone(const wy_settings *settings, GError **error)
{
    for (const char *const *name = wy_it_load_drops + 1; *name; name++)
        if (wy_yaml_get(settings->node, *name))
            return wy_fail_at(error, wy_yaml_get(settings->node, *name),
                              "it_load is all the IT load, so %s has no place beside it; keep one", *name);
    return true;
}

bool wy_site_open_it_load(wy_site *site, GError **error)
{
    const wy_settings *settings = site->settings;
    if (!settings->it_load)
        return settings->fleet.node ||
               wy_fail_at(error, settings->node,
                          "fleet is missing; add it, with the pools of nodes by name, or give a measured it_load");
    if (!check_alone(settings, error))
        return false;
    wy_yaml *period = wy_yaml_get(site->notes->scenario, "period");
    const wy_yaml *zone_name = wy_yaml_get(period, "timezone");
    g_autoptr(wy_zone) zone = zone_name ? wy_zone_new(zone_name->text, NULL) : NULL;
    wy_file_keys keys = wy_file_keys_within(settings->it_load->source, "it_load.", zone);
    site->it_load =
        wy_site_keep(site, wy_readings_read(&keys, &wy_power, site->notes, error), (GDestroyNotify)wy_readings_free);
    if (!site->it_load)
        return false;
    const wy_axis *axis = &site->it_load->axis;
    wy_period_default(period, "start", wy_time_text(axis->start_utc).text);
    if (!keys.other_year)
        wy_period_default(period, "end", wy_time_text(axis->start_utc + axis->length).text);
    return true;
}

static bool check_readings(const wy_site *site, GError **error)
{
    const wy_readings *readings = site->it_load;
    for (size_t i = 0; i < readings->count; i++)
        if (readings->values[i] < 0 || readings->values[i] > WY_MOST_TRACE_W / 1000)
            return wy_fail_at(error, site->settings->it_load->node,
                              "%s reads %g kW at %s, which no IT load draws; check it_load.column and .unit, or empty "
                              "the cell if it marks a gap",
                              readings->path, readings->values[i],
                              wy_time_text(readings->axis.start_utc + (wy_tick)i * readings->axis.step).text);
    if (readings->is_unit_assumed)
        wy_result_warn(site->notes, "%s states no unit, so its values are read as kW; it_load.unit gives another",
                       readings->path);
    if (readings->axis.step > site->settings->resolution)
        wy_result_mention(
            site->notes,
            "it_load has a reading every %s, so peaks, ramps and swings over shorter times are unknown, and "
            "those given are of its steps",
            *readings->spread_from.text ? readings->spread_from.text : wy_duration_text(readings->axis.step).text);
    return true;
}

bool wy_site_read_it_load(wy_site *site, GError **error)
{
    if (!wy_readings_cover(site->settings->it_load, "it_load", site->it_load, &site->period, site->notes, error) ||
        !check_readings(site, error))
        return false;
    wy_site_keep(site, wy_measured_fleet_init(&site->fleet), (GDestroyNotify)wy_trace_free);
    site->boundary = WY_WALL;
    wy_result_declare(site->notes, wy_pool_terms);
    wy_result_declare(site->notes, wy_measured_terms);
    wy_result_set_text(site->notes, wy_boundary_names[WY_WALL], "it.boundary");
    wy_result_set_text(site->notes, wy_duration_text(site->it_load->axis.step).text, "it.measured_step");
    return true;
}

void wy_site_size_plant_for_it_load(wy_site *site)
{
    wy_plant *plant = &site->facility.plant;
    if (!wy_has_plant(&site->facility) || !isnan(plant->design_it_kw) || !isnan(site->settings->rated_it_kw))
        return;
    double peak_kw = 0.001;
    for (size_t i = 0; i < site->it_load->count; i++)
        peak_kw = fmax(peak_kw, site->it_load->values[i]);
    plant->design_it_kw = peak_kw + wy_fleet_highest_kw(&site->fleet, WY_IDLE_POWER, 0, site->period.length);
    wy_result_warn(
        site->notes,
        "it_load has no nameplate, so what the plant does not state is sized for the highest reading, %.4g kW; "
        "set rated_it_kw or facility.plant.design_it_kw",
        plant->design_it_kw);
}
