/* The CSV files of NASA POWER, PVGIS and NOAA, whose headings have no units. */
#include <math.h>
#include <string.h>

#include "facility/plant/weather_parts.h"
#include "readers/series/labels.h"

static const struct {
    const char *time, *sign; /* with the dry bulb's, these headings tell the format */
    const char *headings[WY_AIR_MEASURES];
    const char *pressure_unit;
} layouts[] = {
    [WY_POWER_WEATHER] = {"HR", "DY", {"T2M", "T2MDEW", "RH2M", NULL, "PS"}, "kPa"},
    [WY_PVGIS_WEATHER] = {"time(UTC)", "G(h)", {"T2m", NULL, "RH", NULL, "SP"}, "Pa"},
    [WY_ISD_WEATHER] = {"DATE", "REPORT_TYPE", {"TMP", "DEW"}, "hPa"},
    [WY_LCD_WEATHER] = {"DATE",
                        "REPORT_TYPE",
                        {"HourlyDryBulbTemperature", "HourlyDewPointTemperature", "HourlyRelativeHumidity",
                         "HourlyWetBulbTemperature", "HourlyStationPressure"},
                        "hPa"},
};

void wy_weather_agency_find(wy_weather_columns *columns, const char *const *names)
{
    for (wy_weather_format format = WY_POWER_WEATHER; format <= WY_LCD_WEATHER; format++) {
        const char *const *headings = layouts[format].headings;
        if (!g_strv_contains(names, layouts[format].time) || !g_strv_contains(names, layouts[format].sign) ||
            !g_strv_contains(names, headings[WY_DRY_BULB]))
            continue;
        columns->format = format;
        columns->time = columns->time_name ? columns->time : wy_column_among(names, layouts[format].time);
        for (int i = 0; i < WY_AIR_MEASURES; i++)
            columns->measures[i].column = headings[i] ? wy_column_among(names, headings[i]) : WY_NO_COLUMN;
    }
}

/* Its local solar time is that of the nearest meridian of 15 degrees. */
static bool take_power_clock(wy_weather_reader *r, GError **error)
{
    g_autofree char *clock = wy_table_preamble(r->table, "dates .* in ");
    g_autofree char *longitude = wy_table_preamble(r->table, "location:.* longitude ");
    double degrees = longitude ? g_ascii_strtod(longitude, NULL) : NAN;
    if (!g_strcmp0(clock, "UTC"))
        wy_weather_take_clock(r, 0);
    else if (!g_strcmp0(clock, "LST") && fabs(degrees) <= 180)
        wy_weather_take_clock(r, round(degrees / 15));
    else if (!r->file->source.timezone)
        return wy_fail_row(error, r->table,
                           "NASA POWER's hours may be in UTC or in solar time, and no line above says which; set "
                           "timezone to their offset");
    return true;
}

static bool shows_pressure(void *pressure, const char *cell)
{
    return (*(double *)pressure = g_ascii_strtod(cell, NULL)) > 0;
}

bool wy_weather_agency_open(wy_weather_reader *r, GError **error)
{
    r->offset = r->format == WY_PVGIS_WEATHER ? 0 : r->about->offset;
    if (r->format == WY_ISD_WEATHER)
        wy_weather_take_clock(r, 0);
    if (r->format == WY_POWER_WEATHER && !take_power_clock(r, error))
        return false;

    /* LCD comes in F and inches of mercury, or in C and hPa. */
    double pressure = 0;
    int column = r->columns.measures[WY_PRESSURE].column;
    if (r->format == WY_LCD_WEATHER && column != WY_NO_COLUMN &&
        !wy_table_preview(r->table, column, shows_pressure, &pressure, error))
        return false;
    if (r->format == WY_LCD_WEATHER && !(pressure > 0))
        return wy_fail_row(
            error, r->table,
            "LCD comes in F or in C, and this has no station pressure to tell which; rename the columns, "
            "as to dry_bulb_f and dew_point_f");
    bool is_imperial = pressure > 0 && pressure < 40;
    const char *degrees = is_imperial ? "F" : "C";
    const char *usual[WY_AIR_MEASURES] = {degrees, degrees, "", degrees,
                                          is_imperial ? "inHg" : layouts[r->format].pressure_unit};

    for (wy_air_measure measure = 0; measure < WY_AIR_MEASURES; measure++) {
        column = r->columns.measures[measure].column;
        if (column == WY_NO_COLUMN)
            continue;
        const char *name = wy_table_names(r->table)[column];
        g_autofree char *key = g_strconcat(name, " .* (?=\\([^(]*$)", NULL), *stated = wy_table_preamble(r->table, key);
        if (!wy_weather_columns_set_unit(&r->columns, measure, stated ? stated : usual[measure]))
            return wy_fail_row(error, r->table, "the unit of \"%s\" is not known; download it in metric units", name);
    }
    return true;
}

bool wy_weather_agency_row(wy_weather_reader *r, bool *is_reading, GError **error)
{
    const wy_table *table = r->table;
    if (r->format == WY_PVGIS_WEATHER) {
        *is_reading = g_ascii_isdigit(*wy_table_text(table, 0));
        return !*is_reading || wy_table_width(table) == (int)g_strv_length((GStrv)wy_table_names(table)) ||
               wy_fail_row(error, table, "the row does not have a cell for each column; mend it or remove it");
    }
    if (r->format < WY_ISD_WEATHER)
        return true;
    const char *station = wy_table_text(table, wy_table_column(table, "STATION"));
    if (!*r->station.text)
        g_strlcpy(r->station.text, station, sizeof r->station.text);
    if (strncmp(station, r->station.text, sizeof r->station.text - 1) != 0)
        return wy_fail_several_series(&r->file->source, "STATION", WY_NAMES(r->station.text, station), false, error);
    double metres, dry = NAN;
    if (r->elevation_m == 0 && wy_table_number(table, wy_table_column(table, "ELEVATION"), &metres, NULL) &&
        metres >= -500 && metres <= 9000)
        r->elevation_m = metres;
    int column = r->columns.measures[WY_DRY_BULB].column;
    if (!wy_table_is_missing(table, column) && !wy_weather_agency_number(r, column, &dry, error))
        return false;
    *is_reading = !isnan(dry);
    return true;
}

bool wy_weather_agency_number(const wy_weather_reader *r, int column, double *value, GError **error)
{
    const char *text = wy_table_text(r->table, column);
    *value = NAN;
    if (r->format == WY_ISD_WEATHER) { /* tenths of a degree, and a code of quality */
        if (strlen(text) != strlen("+0260,1") || !strchr("+-", *text) || strspn(text + 1, G_CSET_DIGITS) != 4)
            return wy_fail_cell(error, r->table, column, "is not written like +0260,1; give the file as NOAA has it");
        if (!g_str_has_prefix(text, "+9999") && !strchr("2367", text[6]))
            *value = (double)g_ascii_strtoll(text, NULL, 10) / 10;
        return true;
    }
    if (r->format == WY_LCD_WEATHER && (g_str_has_suffix(text, "s") || strchr("*M", *text)))
        return true;
    if (!wy_table_number(r->table, column, value, error))
        return false;
    *value = *value == -999 ? NAN : *value;
    return true;
}
