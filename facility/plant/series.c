/* The facility's series, at the step that is stored. */
#include "core/series.h"
#include "facility/plant/figures.h"

const wy_term wy_plant_series_terms[] = {
    {"facility_kw", "kW", "Facility power", "Series, with a plant: the mean that the facility draws, before storage."},
    {"facility_min_kw", "kW", "Lowest facility power", "Series, if a step has several ticks or minutes: the lowest."},
    {"facility_max_kw", "kW", "Highest facility power", "Series: the same for the highest."},
    {"dry_bulb_c", "degC", "Dry bulb", "Series, with cooling and a step of a minute or more: the mean outdoors."},
    {"wet_bulb_c", "degC", "Wet bulb", "Series: the same for the wet bulb."},
    {0},
};

static bool add_weather(const wy_weather *weather, bool is_wet, wy_result *result, GError **error)
{
    wy_tick count = wy_steps(result->axis.length, WY_MINUTE);
    g_autofree double *minutes = wy_series_new((size_t)count, error);
    const wy_air *air = wy_weather_at(weather, 0);
    for (wy_tick i = 0; minutes && i < count; air++)
        for (wy_tick end = MIN(wy_steps(air[1].from, WY_MINUTE), count); i < end; i++)
            minutes[i] = is_wet ? air->wet_bulb_c : air->dry_bulb_c;
    return minutes &&
           wy_series_store(result, is_wet ? "wet_bulb_c" : "dry_bulb_c", &minutes, WY_MINUTE, WY_MEAN, error);
}

bool wy_report_weather_series(const wy_plant *plant, wy_result *result, GError **error)
{
    return !plant->weather || result->axis.step < WY_MINUTE ||
           (add_weather(plant->weather, false, result, error) && add_weather(plant->weather, true, result, error));
}
