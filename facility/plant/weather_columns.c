/* Finds the columns of a weather table by their names, which end with their units. */
#include "facility/plant/weather_parts.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    double gain, offset;
} unit;

#define FAHRENHEIT 5.0 / 9, -160.0 / 9

static const unit temperatures[] = {
    {"c", 1},          {"degc", 1}, {"celsius", 1}, {"f", FAHRENHEIT}, {"degf", FAHRENHEIT}, {"fahrenheit", FAHRENHEIT},
    {"k", 1, -273.15}, {0}};
static const unit percentages[] = {{"", 1}, {"pct", 1}, {"percent", 1}, {0}};
static const unit pressures[] = {{"pa", 1},     {"hpa", 100},       {"mbar", 100},    {"mb", 100},
                                 {"kpa", 1000}, {"inhg", 3386.389}, {"in", 3386.389}, {0}};

static const struct {
    const char *const *stems;
    const unit *units;
} measures[WY_AIR_MEASURES] = {
    [WY_DRY_BULB] = {WY_NAMES("drybulb", "drybulbtemperature", "temperature", "temp", "airtemperature", "tempair",
                              "outsidetemperature", "outdoortemperature", "temperature2m", "tdry"),
                     temperatures},
    [WY_DEW_POINT] = {WY_NAMES("dewpoint", "dewpointtemperature", "dewpoint2m", "tdew"), temperatures},
    [WY_HUMIDITY] = {WY_NAMES("relativehumidity", "humidity", "rh", "rhum", "relativehumidity2m"), percentages},
    [WY_WET_BULB] = {WY_NAMES("wetbulb", "wetbulbtemperature", "wetbulbtemperature2m", "twet"), temperatures},
    [WY_PRESSURE] = {WY_NAMES("pressure", "stationpressure", "surfacepressure", "pres"), pressures},
};

/* "Dry-bulb (C)" and "dry_bulb_c" both give "drybulbc". */
static char *plain_name(const char *name)
{
    GString *plain = g_string_new(NULL);
    for (; *name; name++)
        if (g_ascii_isalnum(*name))
            g_string_append_c(plain, g_ascii_tolower(*name));
    return g_string_free(plain, FALSE);
}

static const unit *unit_of(const char *plain, wy_air_measure measure)
{
    for (const char *const *stem = measures[measure].stems; *stem; stem++)
        for (const unit *known = measures[measure].units; g_str_has_prefix(plain, *stem) && known->name; known++)
            if (g_str_equal(plain + strlen(*stem), known->name))
                return known;
    return NULL;
}

static bool take_column(wy_weather_columns *columns, const char *const *names, int column, GError **error)
{
    g_autofree char *plain = plain_name(names[column]);
    for (wy_air_measure measure = 0; measure < WY_AIR_MEASURES; measure++) {
        const unit *found = unit_of(plain, measure);
        if (!found && !g_strv_contains(measures[measure].stems, plain))
            continue;
        if (columns->measures[measure].column != WY_NO_COLUMN)
            return wy_fail(error, "columns \"%s\" and \"%s\" give the same measure; rename one",
                           names[columns->measures[measure].column], names[column]);
        columns->measures[measure].column = column;
        columns->measures[measure].gain = found ? found->gain : NAN;
        columns->measures[measure].offset = found ? found->offset : 0;
    }
    return true;
}

bool wy_weather_columns_find(void *data, const char *const *names, GError **error)
{
    wy_weather_columns *columns = data;
    *columns = (wy_weather_columns){columns->zone,
                                    columns->time_name,
                                    columns->may_lack_moisture,
                                    columns->time_name ? wy_column_among(names, columns->time_name)
                                                       : wy_time_column_among(names, columns->zone, false),
                                    .moisture = WY_DEW_POINT,
                                    WY_TABLE_WEATHER};
    for (int measure = 0; measure < WY_AIR_MEASURES; measure++)
        columns->measures[measure].column = WY_NO_COLUMN;
    for (int column = 0; names[column]; column++)
        if (!take_column(columns, names, column, error))
            return false;
    if (columns->measures[WY_DRY_BULB].column == WY_NO_COLUMN)
        wy_weather_agency_find(columns, names);

    while (columns->moisture < WY_WET_BULB && columns->measures[columns->moisture].column == WY_NO_COLUMN)
        columns->moisture++;
    if (columns->may_lack_moisture && columns->measures[columns->moisture].column == WY_NO_COLUMN)
        columns->measures[WY_WET_BULB] = columns->measures[WY_DRY_BULB];
    const char *lacking = columns->time == WY_NO_COLUMN ? (columns->time_name ? columns->time_name : "time")
                          : columns->measures[WY_DRY_BULB].column == WY_NO_COLUMN ? "dry_bulb_c"
                          : columns->measures[columns->moisture].column == WY_NO_COLUMN
                              ? "dew_point_c, relative_humidity or wet_bulb_c"
                              : NULL;
    if (lacking)
        return wy_fail(error, "this is neither EPW nor TMY3, and has no column %s; add or rename one", lacking);
    return true;
}

bool wy_weather_columns_set_unit(wy_weather_columns *columns, wy_air_measure measure, const char *name)
{
    g_autofree char *whole = g_strconcat(*measures[measure].stems, name, NULL), *plain = plain_name(whole);
    const unit *found = unit_of(plain, measure);
    if (found) {
        columns->measures[measure].gain = found->gain;
        columns->measures[measure].offset = found->offset;
    }
    return found;
}

bool wy_weather_columns_settle_units(wy_weather_columns *columns, const wy_table *table, bool is_nsrdb, GError **error)
{
    for (wy_air_measure measure = 0; measure < WY_AIR_MEASURES; measure++) {
        if (columns->measures[measure].column == WY_NO_COLUMN || !isnan(columns->measures[measure].gain))
            continue;
        const char *name = wy_table_names(table)[columns->measures[measure].column];
        g_autofree char *escaped = g_regex_escape_string(name, -1), *key = g_strconcat(escaped, ".?units?", NULL);
        g_autofree char *stated = wy_table_preamble(table, key);
        const char *usual = !is_nsrdb ? "" : measure == WY_PRESSURE ? "mbar" : "c";
        if (!wy_weather_columns_set_unit(columns, measure, stated ? stated : usual))
            return wy_fail_row(error, table, "column \"%s\" states no unit; end its name with one, such as _%s", name,
                               measures[measure].units->name);
    }
    return true;
}
