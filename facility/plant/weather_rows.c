/* Reads the rows of a weather file, of any format. */
#include "facility/plant/weather_parts.h"

#include <math.h>
#include <string.h>

#include "facility/plant/psychrometrics.h"
#include "readers/series/labels.h"

static const char *const format_names[] = {"EPW", "TMY3", "NSRDB", "table", "NASA POWER", "PVGIS", "ISD", "LCD"};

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

static bool read_start(wy_weather_reader *r, wy_tick previous, wy_tick *utc, GError **error)
{
    wy_moment moment;
    if (r->format == WY_EPW_WEATHER && wy_table_width(r->table) < WY_EPW_FIELDS + 1)
        return wy_fail_row(error, r->table, "the record is cut short; complete it or remove it");
    if (!wy_times_moment(r->times, r->columns.time, &moment, error))
        return false;
    *utc = wy_moment_utc(&moment);
    if (r->format <= WY_TMY3_WEATHER) /* the row has the end of its hour, in standard time */
        *utc -= r->offset + WY_HOUR;
    else if (r->format > WY_TABLE_WEATHER)
        *utc -= r->offset;
    else if (moment.is_end)
        *utc -= moment.length;
    if (*utc <= previous && *utc + moment.repeat > previous)
        *utc += moment.repeat; /* the clocks show this time for the second time */
    /* A typical year takes its months from several. In one common year, no zone moves an hour into 29 February. */
    if (r->format == WY_PVGIS_WEATHER) {
        wy_civil civil = wy_civil_at(NULL, *utc);
        *utc = wy_days_since_epoch(2001, civil.month, civil.day) * WY_DAY + civil.time_of_day;
        r->about->is_typical = true;
    }
    r->about->is_typical |=
        r->format == WY_NSRDB_WEATHER && previous > -WY_NEVER && ABS(*utc - previous) > 300 * WY_DAY;
    return true;
}

/* NAN if the file has no value. */
static bool read_measure(const wy_weather_reader *r, wy_air_measure measure, double *value, GError **error)
{
    int column = r->columns.measures[measure].column;
    double written;
    *value = NAN;
    if (column == WY_NO_COLUMN)
        return true;
    if (!wy_table_is_missing(r->table, column)) {
        if (!(r->format > WY_TABLE_WEATHER ? wy_weather_agency_number(r, column, &written, error)
                                           : wy_table_number(r->table, column, &written, error)))
            return false;
        if (written != TMY3_MISSING && (r->format != WY_EPW_WEATHER || written < ranges[measure].epw_missing))
            *value = written * r->columns.measures[measure].gain + r->columns.measures[measure].offset;
    }
    r->about->missing += isnan(*value) != 0;
    if (*value < ranges[measure].least || *value > ranges[measure].most)
        return wy_fail_cell(error, r->table, column, "is outside %g to %g %s; check the unit, or empty the cell",
                            ranges[measure].least, ranges[measure].most, ranges[measure].unit);
    return true;
}

/* Leaves NAN in what the row cannot give. */
static bool read_air(wy_weather_reader *r, wy_air *air, GError **error)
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
static bool fill_gaps(const wy_weather_reader *r, GArray *rows, GError **error)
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

static bool read_rows(wy_weather_reader *r, GArray *rows, GError **error)
{
    const wy_file_keys *stated = &r->file->source;
    bool has_offset = r->format != WY_NSRDB_WEATHER && r->format != WY_TABLE_WEATHER && r->format != WY_PVGIS_WEATHER;
    wy_file_keys keys = has_offset ? WY_FILE_KEYS(.file = stated->file) : *stated;
    keys.date_order = r->format > WY_TMY3_WEATHER ? stated->date_order : WY_MONTH_FIRST;
    g_autoptr(wy_times) times = r->times = wy_times_new(r->table, &keys);
    g_autoptr(wy_labels) labels =
        wy_labels_new(r->table, r->format == WY_TABLE_WEATHER ? r->columns.time : WY_NO_COLUMN, WY_NO_COLUMN);
    bool is_mid_hour = r->format == WY_NSRDB_WEATHER;
    int minute = wy_table_column(r->table, "minute");
    for (wy_air air = {-WY_NEVER}; wy_table_next(r->table, error);) {
        if (rows->len == WY_MOST_WEATHER_ROWS)
            return wy_fail_row(error, r->table, "weather has at most %d rows; thin them", WY_MOST_WEATHER_ROWS);
        bool is_reading = true;
        wy_tick previous = air.from;
        if (!wy_weather_agency_row(r, &is_reading, error) ||
            (is_reading && (!read_start(r, previous, &air.from, error) || !read_air(r, &air, error))))
            return false;
        if (!is_reading || (r->format >= WY_ISD_WEATHER && air.from == previous)) /* two kinds of report at once */
            continue;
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
    if (r->format >= WY_ISD_WEATHER && rows->len) { /* a station's first report of the year may be at 00:51 */
        wy_tick *first = &g_array_index(rows, wy_air, 0).from;
        *first = wy_floor_div(*first + r->offset, WY_HOUR) * WY_HOUR - r->offset;
    }
    r->about->format = format_names[r->format];
    r->about->is_typical |= r->format <= WY_TMY3_WEATHER;
    r->about->sha256 = g_strdup(wy_table_sha256(r->table));
    if (wy_times_warning(times) && !r->about->warning)
        r->about->warning = g_strdup(wy_times_warning(times));
    return fill_gaps(r, rows, error);
}

GArray *wy_weather_rows(const wy_weather_file *file, wy_weather *about, GError **error)
{
    wy_weather_reader r = {file,
                           about,
                           WY_TABLE_WEATHER,
                           file->elevation_m,
                           .columns = {file->source.timezone, file->source.time, file->may_lack_moisture},
                           .most_humidity = NAN};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(wy_air));
    bool is_read = wy_weather_open(&r, error) && read_rows(&r, rows, error);
    wy_table_free(r.table);
    return is_read ? g_steal_pointer(&rows) : NULL;
}
