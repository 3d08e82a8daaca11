/* Tells EPW, TMY3, the NSRDB's CSV and plain tables of weather apart, by what stands above their rows. */
#include <math.h>
#include <string.h>

#include "facility/plant/weather_parts.h"
#include "readers/table/numeral.h"

/* The first fields of an EPW record. The station's line has as many. */
static const char *const epw_fields[] = {"year",       "month",       "day", "hour ending", "unused", "flags",
                                         "dry_bulb_c", "dew_point_c", "rh",  "pressure_pa", NULL};
enum { MOST_OPENING_ROWS = 12 };

void wy_weather_take_clock(wy_weather_reader *r, double hours)
{
    r->offset = llround(hours * 60) * WY_MINUTE;
    const wy_file_keys *keys = &r->file->source;
    wy_tick stated = wy_zone_standard_offset(keys->timezone, wy_days_since_epoch(2020, 1, 1) * WY_DAY);
    if (keys->timezone && stated != r->offset) {
        r->about->warning =
            g_strdup_printf("%s says that its times are UTC%+g, but they are read as UTC%+g, as %s states", keys->file,
                            hours, wy_hours(stated), wy_setting(keys->lead, "timezone").text);
        r->offset = stated;
    }
}

static bool read_station(wy_weather_reader *r, int zone, int elevation, GError **error)
{
    double hours;
    if (!wy_table_number(r->table, zone, &hours, NULL) || hours < -12 || hours > 14 ||
        !wy_table_number(r->table, elevation, &r->elevation_m, NULL) || r->elevation_m < -500 || r->elevation_m > 9000)
        return wy_fail_row(error, r->table,
                           "the station's line needs its time zone in field %d and its elevation in field %d; mend it",
                           zone + 1, elevation + 1);
    wy_weather_take_clock(r, hours);
    r->about->offset = r->offset;
    r->about->station = g_strdup(wy_table_text(r->table, 1));
    return true;
}

static bool cell_is(const wy_table *table, int column, const char *word)
{
    return !g_ascii_strcasecmp(wy_table_text(table, column), word);
}

/* The latitude tells it from a table with a column of that name. */
static bool is_epw_station(const wy_table *table)
{
    double latitude;
    return cell_is(table, 0, "LOCATION") && wy_table_number(table, 6, &latitude, NULL);
}

static bool is_tmy3_station(const wy_table *table)
{
    double number;
    for (int column = 0; column < 8; column++)
        if (wy_table_number(table, column, &number, NULL) != (column == 0 || (column >= 3 && column < 7)))
            return false;
    return strlen(wy_table_text(table, 2)) == 2;
}

/* Opens the file anew, and stops at the station's line if the first rows have one. The number of `fields` in that line
 * tells the separator. */
static bool seek_station(wy_weather_reader *r, wy_weather_format wanted, const char *const *fields, GError **error)
{
    wy_table_free(r->table);
    wy_table_spec spec = {wy_file_input(&r->file->source), .header = fields, .is_ragged = true};
    spec.input.select.where = NULL;
    r->table = wy_table_open(&spec, error);
    for (int i = 0; r->table && i < MOST_OPENING_ROWS && wy_table_next(r->table, NULL); i++)
        if (wanted == WY_EPW_WEATHER ? is_epw_station(r->table) : is_tmy3_station(r->table)) {
            r->format = wanted;
            return wanted == WY_EPW_WEATHER ? read_station(r, 8, 9, error) : read_station(r, 3, 6, error);
        }
    return r->table;
}

static bool skip_epw_header(wy_weather_reader *r, GError **error)
{
    for (int i = 0; i < MOST_OPENING_ROWS && wy_table_next(r->table, NULL); i++)
        if (cell_is(r->table, 0, "DATA PERIODS"))
            return wy_weather_columns_find(memset(&r->columns, 0, sizeof r->columns), epw_fields, error);
    return wy_fail_row(error, r->table, "the EPW header should have ended with DATA PERIODS by now; mend it");
}

static bool read_preamble(wy_weather_reader *r, GError **error)
{
    g_autofree char *id = wy_table_preamble(r->table, "location id"), *zone = wy_table_preamble(r->table, "time zone");
    g_autofree char *elevation = wy_table_preamble(r->table, "elevation( \\(m\\)| from merra.* = )?");
    wy_numeral metres;
    if (r->format == WY_TABLE_WEATHER && id && zone)
        r->format = WY_NSRDB_WEATHER;
    if (r->format != WY_TMY3_WEATHER && r->elevation_m == 0 && elevation && wy_numeral_scan(elevation, &metres) &&
        wy_fits("^(m|meters)?$", metres.rest) && metres.value >= -500 && metres.value <= 9000)
        r->elevation_m = metres.value;
    if (r->format > WY_TABLE_WEATHER)
        return wy_weather_agency_open(r, error);
    return wy_weather_columns_settle_units(&r->columns, r->table, r->format == WY_NSRDB_WEATHER, error);
}

bool wy_weather_open(wy_weather_reader *r, GError **error)
{
    wy_table_spec spec = {.input = wy_file_input(&r->file->source),
                          .check_header = wy_weather_columns_find,
                          .data = &r->columns,
                          .may_have_units = true};
    if (!seek_station(r, WY_EPW_WEATHER, epw_fields, error))
        return false;
    if (r->format == WY_EPW_WEATHER)
        return wy_selection_check_no_rows(&spec.input.select, spec.input.name, error) && skip_epw_header(r, error);
    if (!seek_station(r, WY_TMY3_WEATHER, WY_NAMES("id", "name", "state", "zone", "latitude", "longitude", "elevation"),
                      error))
        return false;
    wy_table_free(r->table);
    r->table = wy_table_open(&spec, error);
    if (r->table && r->columns.format == WY_PVGIS_WEATHER) { /* a legend follows its rows */
        wy_table_free(r->table);
        spec.is_ragged = true;
        r->table = wy_table_open(&spec, error);
    }
    if (r->table && r->columns.format > WY_TABLE_WEATHER)
        r->format = r->columns.format;
    if (r->table && r->format == WY_TABLE_WEATHER && wy_table_column(r->table, "Dry-bulb source") != WY_NO_COLUMN)
        return wy_fail_row(error, r->table,
                           "this is TMY3 without the station's line, which gives its time zone; restore that line");
    return r->table && read_preamble(r, error);
}
