/* Reads EPW, TMY3, the NSRDB's CSV and plain tables of weather. */
#include "facility/plant/weather_parts.h"

#include <math.h>
#include <string.h>

#include "facility/plant/psychrometrics.h"
#include "readers/series/labels.h"
#include "readers/table/numeral.h"

typedef enum { EPW, TMY3, NSRDB, TABLE } format;
static const char *const format_names[] = {"EPW", "TMY3", "NSRDB", "table"};

/* The first fields of an EPW record. The station's line has as many. */
static const char *const epw_fields[] = {"year",       "month",       "day", "hour ending", "unused", "flags",
                                         "dry_bulb_c", "dew_point_c", "rh",  "pressure_pa", NULL};
enum { EPW_FIELDS = 10, MOST_OPENING_ROWS = 12 };

static const struct {
    double least, most;
    double epw_missing;
    const char *unit;
} ranges[WY_AIR_MEASURES] = {
    [WY_DRY_BULB] = {-70, 70, 99.9, "C"},        [WY_DEW_POINT] = {-70, 70, 99.9, "C"},
    [WY_HUMIDITY] = {0, 110, 999, "%"},          [WY_WET_BULB] = {-70, 70, 99.9, "C"},
    [WY_PRESSURE] = {32e3, 120e3, 999999, "Pa"},
};
#define TMY3_MISSING (-9900)

typedef struct {
    const wy_weather_file *file;
    wy_weather *about;
    format format;
    double elevation_m;
    wy_table *table;
    wy_times *times;
    wy_weather_columns columns;
    double most_humidity;
} reader;

static bool read_station(reader *r, int zone, int elevation, GError **error)
{
    double hours;
    if (!wy_table_number(r->table, zone, &hours, NULL) || hours < -12 || hours > 14 ||
        !wy_table_number(r->table, elevation, &r->elevation_m, NULL) || r->elevation_m < -500 || r->elevation_m > 9000)
        return wy_fail_row(error, r->table,
                           "the station's line needs its time zone in field %d and its elevation in field %d; mend it",
                           zone + 1, elevation + 1);
    r->about->offset = llround(hours * 60) * WY_MINUTE;
    const wy_file_keys *keys = &r->file->source;
    wy_tick stated = wy_zone_standard_offset(keys->timezone, wy_days_since_epoch(2020, 1, 1) * WY_DAY);
    if (keys->timezone && stated != r->about->offset) {
        r->about->warning =
            g_strdup_printf("%s says that its times are UTC%+g, but they are read as UTC%+g, as %s states", keys->file,
                            hours, wy_hours(stated), wy_setting(keys->lead, "timezone").text);
        r->about->offset = stated;
    }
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
static bool seek_station(reader *r, format wanted, const char *const *fields, GError **error)
{
    wy_table_free(r->table);
    wy_table_spec spec = {wy_file_input(&r->file->source), .header = fields, .is_ragged = true};
    spec.input.select.where = NULL;
    r->table = wy_table_open(&spec, error);
    for (int i = 0; r->table && i < MOST_OPENING_ROWS && wy_table_next(r->table, NULL); i++)
        if (wanted == EPW ? is_epw_station(r->table) : is_tmy3_station(r->table)) {
            r->format = wanted;
            return wanted == EPW ? read_station(r, 8, 9, error) : read_station(r, 3, 6, error);
        }
    return r->table;
}

static bool skip_epw_header(reader *r, GError **error)
{
    for (int i = 0; i < MOST_OPENING_ROWS && wy_table_next(r->table, NULL); i++)
        if (cell_is(r->table, 0, "DATA PERIODS"))
            return wy_weather_columns_find(memset(&r->columns, 0, sizeof r->columns), epw_fields, error);
    return wy_fail_row(error, r->table, "the EPW header should have ended with DATA PERIODS by now; mend it");
}

static bool read_preamble(reader *r, GError **error)
{
    g_autofree char *id = wy_table_preamble(r->table, "location id"), *zone = wy_table_preamble(r->table, "time zone");
    g_autofree char *elevation = wy_table_preamble(r->table, "elevation( \\(m\\))?");
    wy_numeral metres;
    if (r->format == TABLE && id && zone)
        r->format = NSRDB;
    if (r->format != TMY3 && r->elevation_m == 0 && elevation && wy_numeral_scan(elevation, &metres) &&
        (!*metres.rest || g_str_equal(metres.rest, "m")) && metres.value >= -500 && metres.value <= 9000)
        r->elevation_m = metres.value;
    return wy_weather_columns_settle_units(&r->columns, r->table, r->format == NSRDB, error);
}

/* Leaves the table before its first row of weather. */
static bool open_table(reader *r, GError **error)
{
    wy_table_spec spec = {
        .input = wy_file_input(&r->file->source), .check_header = wy_weather_columns_find, .data = &r->columns};
    if (!seek_station(r, EPW, epw_fields, error))
        return false;
    if (r->format == EPW)
        return wy_selection_check_no_rows(&spec.input.select, spec.input.name, error) && skip_epw_header(r, error);
    if (!seek_station(r, TMY3, WY_NAMES("id", "name", "state", "zone", "latitude", "longitude", "elevation"), error))
        return false;
    wy_table_free(r->table);
    r->table = wy_table_open(&spec, error);
    if (r->table && r->format == TABLE && wy_table_column(r->table, "Dry-bulb source") != WY_NO_COLUMN)
        return wy_fail_row(error, r->table,
                           "this is TMY3 without the station's line, which gives its time zone; restore that line");
    return r->table && read_preamble(r, error);
}

static bool read_start(reader *r, wy_tick previous, wy_tick *utc, GError **error)
{
    wy_moment moment;
    if (r->format == EPW && wy_table_width(r->table) < EPW_FIELDS + 1)
        return wy_fail_row(error, r->table, "the record is cut short; complete it or remove it");
    if (!wy_times_moment(r->times, r->columns.time, &moment, error))
        return false;
    *utc = wy_moment_utc(&moment);
    if (r->format <= TMY3) /* the row has the end of its hour, in standard time */
        *utc -= r->about->offset + WY_HOUR;
    else if (moment.is_end)
        *utc -= moment.length;
    if (*utc <= previous && *utc + moment.repeat > previous)
        *utc += moment.repeat; /* the clocks show this time for the second time */
    /* A typical year takes its months from several. */
    r->about->is_typical |= r->format == NSRDB && previous > -WY_NEVER && ABS(*utc - previous) > 300 * WY_DAY;
    return true;
}

/* NAN if the file has no value. */
static bool read_measure(const reader *r, wy_air_measure measure, double *value, GError **error)
{
    int column = r->columns.measures[measure].column;
    double written;
    *value = NAN;
    if (column == WY_NO_COLUMN)
        return true;
    if (!wy_table_is_missing(r->table, column)) {
        if (!wy_table_number(r->table, column, &written, error))
            return false;
        if (written != TMY3_MISSING && (r->format != EPW || written < ranges[measure].epw_missing))
            *value = written * r->columns.measures[measure].gain + r->columns.measures[measure].offset;
    }
    r->about->missing += isnan(*value) != 0;
    if (*value < ranges[measure].least || *value > ranges[measure].most)
        return wy_fail_cell(error, r->table, column, "is outside %g to %g %s; check the unit, or empty the cell",
                            ranges[measure].least, ranges[measure].most, ranges[measure].unit);
    return true;
}

/* Leaves NAN in what the row cannot give. */
static bool read_air(reader *r, wy_air *air, GError **error)
{
    wy_air_measure measure = r->columns.moisture;
    double moisture, pressure_pa;
    if (!read_measure(r, WY_DRY_BULB, &air->dry_bulb_c, error) || !read_measure(r, measure, &moisture, error) ||
        !read_measure(r, WY_PRESSURE, &pressure_pa, error))
        return false;
    if (isnan(moisture) && measure == WY_DEW_POINT && !read_measure(r, measure = WY_HUMIDITY, &moisture, error))
        return false;
    air->wet_bulb_c = measure == WY_WET_BULB ? moisture : NAN;
    if (measure == WY_WET_BULB || isnan(moisture) || isnan(air->dry_bulb_c))
        return true;

    if (measure == WY_HUMIDITY)
        r->most_humidity = fmax(r->most_humidity, moisture);
    double vapour_pa = measure == WY_DEW_POINT ? wy_saturation_pa(moisture)
                                               : wy_saturation_pa(air->dry_bulb_c) * MIN(moisture / 100, 1);
    pressure_pa = isnan(pressure_pa) ? wy_standard_pressure_pa(r->elevation_m) : pressure_pa;
    if (fmax(vapour_pa, wy_saturation_pa(air->dry_bulb_c)) >= pressure_pa)
        return wy_fail_row(error, r->table,
                           "at %.0f Pa, water boils below this row's dry bulb or dew point; check them, and the "
                           "pressure or the elevation",
                           pressure_pa);
    air->wet_bulb_c = wy_wet_bulb_c(air->dry_bulb_c, vapour_pa, pressure_pa);
    return true;
}

/* A temperature that is lacking is that of the row before, or at the top, of the first row that has both. */
static bool fill_gaps(const reader *r, GArray *rows, GError **error)
{
    if (!rows->len)
        return wy_fail(error, "%s has no rows of weather; check that it was written in full", r->file->source.file);
    wy_air *row = &g_array_index(rows, wy_air, 0), *end = row + rows->len, known = {0};
    guint lacking = 0;
    for (guint i = rows->len; i-- > 0;)
        if (isnan(row[i].dry_bulb_c + row[i].wet_bulb_c))
            lacking++;
        else
            known = row[i];
    if (lacking * 10 > rows->len)
        return wy_fail(error, "%s: %u of %u rows lack a temperature or a humidity, over a tenth; give a fuller file",
                       r->file->source.file, lacking, rows->len);
    for (; row < end; known = *row++) {
        row->dry_bulb_c = isnan(row->dry_bulb_c) ? known.dry_bulb_c : row->dry_bulb_c;
        row->wet_bulb_c = MIN(isnan(row->wet_bulb_c) ? known.wet_bulb_c : row->wet_bulb_c, row->dry_bulb_c);
    }
    return true;
}

/* The NSRDB dates an hour's reading at its middle. */
static void start_hours(GArray *rows)
{
    wy_air *row = &g_array_index(rows, wy_air, 0);
    for (guint i = 1; i < rows->len; i++)
        if ((row[i].from - row->from) % WY_HOUR)
            return;
    for (guint i = 0; i < rows->len; i++)
        row[i].from -= WY_HOUR / 2;
}

static bool read_rows(reader *r, GArray *rows, GError **error)
{
    const wy_file_keys *stated = &r->file->source;
    wy_file_keys keys = r->format > TMY3 ? *stated : WY_FILE_KEYS(.file = stated->file);
    keys.date_order = r->format > TMY3 ? keys.date_order : WY_MONTH_FIRST;
    g_autoptr(wy_times) times = r->times = wy_times_new(r->table, &keys);
    g_autoptr(wy_labels) labels =
        wy_labels_new(r->table, r->format == TABLE ? r->columns.time : WY_NO_COLUMN, WY_NO_COLUMN);
    bool is_mid_hour = r->format == NSRDB;
    int minute = wy_table_column(r->table, "minute");
    for (wy_air air = {-WY_NEVER}; wy_table_next(r->table, error);) {
        if (rows->len == WY_MOST_WEATHER_ROWS)
            return wy_fail_row(error, r->table, "weather has at most %d rows; thin them", WY_MOST_WEATHER_ROWS);
        if (!read_start(r, air.from, &air.from, error) || !read_air(r, &air, error))
            return false;
        wy_labels_note(labels, air.from);
        is_mid_hour &= g_str_equal(wy_table_text(r->table, minute), "30");
        g_array_append_val(rows, air);
    }
    if (!wy_table_ended(r->table) || !wy_labels_check(labels, stated, false, error))
        return false;
    if (r->most_humidity <= 1 && r->columns.moisture == WY_HUMIDITY)
        return wy_fail(error, "%s: the relative humidity is never above 1; write it in per cent", stated->file);
    if (is_mid_hour && rows->len)
        start_hours(rows);
    r->about->format = format_names[r->format];
    r->about->is_typical |= r->format <= TMY3;
    r->about->sha256 = g_strdup(wy_table_sha256(r->table));
    if (wy_times_warning(times) && !r->about->warning)
        r->about->warning = g_strdup(wy_times_warning(times));
    return fill_gaps(r, rows, error);
}

GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error)
{
    reader r = {file,
                about,
                TABLE,
                file->elevation_m,
                .columns = {file->source.timezone, file->source.time},
                .most_humidity = NAN};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(wy_air));
    bool is_read = open_table(&r, error) && read_rows(&r, rows, error);
    wy_table_free(r.table);
    return is_read ? g_steal_pointer(&rows) : NULL;
}
