#include "sim/scenario/facility/outdoors.h"

#include <inttypes.h>

#include "core/builtin.h"
#include "core/keys/idle.h"
#include "readers/table/table.h"

#define BUILT_IN_CLIMATE "temperate"

typedef struct {
    const wy_yaml *node;
    wy_climate values;
} climate_keys;

typedef struct wy_weather_keys {
    const wy_yaml *node;
    wy_file_keys source;
    const climate_keys *climate;
    bool typical;
    double elevation_m;
} weather_keys;

#define CLIMATE_KEY(field) .name = #field, .offset = offsetof(climate_keys, values.field), .type = WY_KEY_NUMBER

static const wy_section climate_section = {
    sizeof(climate_keys),
    (const wy_key[]){
        {CLIMATE_KEY(mean_c), "The year's mean dry bulb.", .unit = "C", .min = -30, .max = 35, .required = true},
        {CLIMATE_KEY(yearly_swing_k), "From that mean to the warmest day's.", .unit = "K", .max = 25, .fallback = "0"},
        {CLIMATE_KEY(daily_swing_k), "From a day's mean to its warmest hour.", .unit = "K", .max = 10, .fallback = "0"},
        {CLIMATE_KEY(warmest_day), "The day of the year.", .min = 1, .max = 366, .fallback = "200"},
        {CLIMATE_KEY(warmest_hour), "In the period's standard time.", .max = 24, .fallback = "15"},
        {CLIMATE_KEY(dew_point_below_k), "How far the dew point is below each day's mean.", .unit = "K", .max = 40,
         .required = true},
        {0},
    }};

const wy_section wy_weather_section = {
    sizeof(weather_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(weather_keys, source),
         "An EPW file, a TMY3 file or a table; or the built-in, hypothetical climate.",
         .choices = (const char *const[]){BUILT_IN_CLIMATE, NULL}, .alternative = 1},
        {WY_KEY(weather_keys, climate, SECTION), "A climate of two cosines, which counts as hypothetical.",
         .section = &climate_section, .alternative = 1},
        {WY_INCLUDE_FILE_KEYS(weather_keys, source, "time", "timezone", "date_order")},
        {WY_KEY(weather_keys, typical, FLAG),
         "Uses a table for any year, by month, day and hour, as EPW and TMY3 are."},
        {WY_KEY(weather_keys, elevation_m, NUMBER), "Gives the pressure for a climate, and for a table that has none.",
         .unit = "m", .min = -500, .max = 9000, .fallback = "0"},
        {0},
    },
    "file"};

const wy_term wy_weather_terms[] = {
    {"weather.source", "", "Weather", "The station or the file, and its format; or that it is a hypothetical climate."},
    {"weather.missing_values", "1", "Missing values", "The cells of the weather file that were filled in."},
    {"weather.filled_hours", "h", "Hours without weather", "Those of the period in which an earlier row was held."},
    {0},
};

static wy_weather *make_climate(wy_site *site, const climate_keys *stated, double elevation_m, GError **error)
{
    g_autoptr(wy_yaml) built_in = NULL;
    if (!stated) {
        const char *text = wy_builtin_text("climates", BUILT_IN_CLIMATE, ".yaml");
        g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
        built_in = wy_yaml_parse(text, BUILT_IN_CLIMATE, NULL, true, error);
        if (!built_in || !(stated = wy_keys_bind(&climate_section, built_in, site->owned, error)))
            return NULL;
        wy_result_add_source(site->notes, (wy_source){"facility.weather", BUILT_IN_CLIMATE, sha256, "hypothetical"});
    }
    wy_result_set_text(site->notes, built_in ? "hypothetical " BUILT_IN_CLIMATE " climate" : "hypothetical climate",
                       "weather.source");
    wy_climate climate = stated->values;
    climate.elevation_m = elevation_m;
    return wy_weather_of_climate(&climate, &site->period);
}

static void note_file(wy_site *site, const char *path, const wy_weather *weather)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *source = g_strdup_printf("%s (%s)", weather->station ? weather->station : name, weather->format);
    wy_result_add_source(site->notes, (wy_source){"facility.weather", path, weather->sha256, "user"});
    wy_result_set_text(site->notes, source, "weather.source");
    wy_result_set_count(site->notes, weather->missing, "weather.missing_values");
    wy_result_set(site->notes, weather->filled_hours, "weather.filled_hours");
    if (weather->warning)
        wy_result_warn(site->notes, "%s", weather->warning);
    if (weather->missing)
        wy_result_mention(site->notes,
                          "%s lacks %" PRId64 " value%s; the row before, or the standard pressure, stands in", name,
                          weather->missing, weather->missing == 1 ? "" : "s");
    if (weather->filled_hours > 0)
        wy_result_warn(site->notes, "%s has no rows for %g h of the period; earlier rows stand in", name,
                       weather->filled_hours);
    wy_tick apart = weather->offset - wy_zone_standard_offset(site->zone, site->period.start_utc);
    if (weather->station && llabs(apart) > WY_HOUR)
        wy_result_warn(site->notes,
                       "the clock of %s is UTC%+g, %g h from the period's (%s), and so are its afternoons from the "
                       "jobs'; set period.timezone to the site's",
                       name, wy_hours(weather->offset), wy_hours(llabs(apart)), wy_zone_name(site->zone));
}

wy_weather *wy_site_read_weather(wy_site *site, const weather_keys *stated, bool needs_moisture, GError **error)
{
    wy_result_declare(site->notes, wy_weather_terms);
    if (!stated) {
        wy_result_warn(site->notes, "facility.weather is not set, so the hypothetical plant stands in the hypothetical "
                                    "climate `" BUILT_IN_CLIMATE "`; name the site's EPW or TMY3 file");
        return make_climate(site, NULL, 0, error);
    }
    if (!stated->source.file && !stated->climate)
        return wy_fail_at(error, stated->node, "facility.weather has neither file nor climate; state one");
    const char *lead = "facility.weather.", *why = "a climate is read from no file";
    if (stated->climate || g_str_equal(stated->source.file, BUILT_IN_CLIMATE)) {
        wy_keys_mention(stated->node, WY_NAMES("timezone", "date_order", "typical"), site->notes, lead, why);
        return wy_keys_refuse(stated->node, WY_NAMES("sheet", "where", "time"), why, error)
                   ? make_climate(site, stated->climate, stated->elevation_m, error)
                   : NULL;
    }

    wy_weather_file file = {wy_file_keys_within(stated->source, lead, site->zone), stated->elevation_m, stated->typical,
                            !needs_moisture};
    wy_weather *weather = wy_weather_read(&file, &site->period, error);
    if (!weather)
        return NULL;
    if (!g_str_equal(weather->format, "table"))
        wy_keys_mention(stated->node, WY_NAMES("time", "date_order", stated->elevation_m ? "elevation_m" : NULL),
                        site->notes, lead, "a file in this format states that itself");
    note_file(site, stated->source.file, weather);
    return weather;
}
