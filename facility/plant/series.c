/* The facility's series, at the step that is stored. */
#include "core/series.h"
#include "facility/plant/figures.h"

const wy_term wy_plant_series_terms[] = {
    {"facility_kw", "kW", "Facility power",
     "Series, with a plant: the mean at the utility meter. A step below a minute repeats its minute's mean."},
    {"facility_max_kw", "kW", "Highest facility power", "Series, if the step is over a minute: its highest minute."},
    {"dry_bulb_c", "degC", "Dry bulb", "Series, with cooling and a step of a minute or more: the mean outdoors."},
    {"wet_bulb_c", "degC", "Wet bulb", "Series: the same for the wet bulb."},
    {0},
};

/* For a step below a minute. */
static bool add_repeated(wy_result *result, const char *name, const double *minutes, GError **error)
{
    size_t count = wy_result_steps(result), each = (size_t)(WY_MINUTE / result->axis.step);
    double *values = wy_series_new(count, error);
    if (!values)
        return false;
    for (size_t i = 0; i < count; minutes++)
        for (size_t end = MIN(i + each, count); i < end; i++)
            values[i] = *minutes;
    wy_result_add_series(result, name, values);
    return true;
}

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

bool wy_report_plant_series(wy_facility_load *load, wy_result *result, GError **error)
{
    wy_result_declare(result, wy_plant_series_terms);
    if (result->axis.step < WY_MINUTE)
        return add_repeated(result, "facility_kw", load->kw, error);
    const wy_weather *weather = load->plant.weather;
    return wy_series_store(result, "facility_kw", &load->kw, WY_MINUTE, WY_MEAN, error) &&
           (result->axis.step == WY_MINUTE ||
            wy_series_store(result, "facility_max_kw", &load->kw, WY_MINUTE, WY_MAXIMUM, error)) &&
           (!weather || (add_weather(weather, false, result, error) && add_weather(weather, true, result, error)));
}
