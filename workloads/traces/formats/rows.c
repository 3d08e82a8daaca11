/* Reads every format that is a table: plain ones, nvidia-smi, dcgmi dmon and WattAMeter. */
#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "workloads/traces/formats/formats.h"
#include "workloads/traces/formats/row_devices.h"

/* Numbers that have no unit are seconds, but a clock past the year 5000 counts milliseconds or less. */
#define LATEST_PLAIN_S 1e11
/* Any two such times can be subtracted in microseconds. */
#define LATEST_S 4e12
/* A little over an hour, in days. */
#define WIDEST_SERIAL_GAP 0.05
/* Two columns that were rounded apart may differ by this share. */
#define ROUNDING 1e-6
enum { MOST_LISTED = 3 };

typedef struct {
    wy_power_log *log;
    wy_table *table;
    wy_times *times;
    wy_columns columns;
    wy_row_devices *devices;
    int width;
    int64_t rows;
    bool has_timestamps;
    double first_time;  /* as a number was written */
    size_t last_length; /* of the last cell of the row before */
} row_reader;

/* A spreadsheet's serial dates, if read as seconds, lie within a few hours and very close together. */
static bool check_serial_dates(const row_reader *reader, double time, GError **error)
{
    double first = reader->first_time;
    if (time <= first || time - first >= WIDEST_SERIAL_GAP || first < WY_SERIAL_DATE_1970 ||
        first >= WY_SERIAL_DATE_1970 + 100 * 365)
        return true;
    return wy_fail_row(error, reader->table,
                       "the times could be seconds or a spreadsheet's serial dates; set %s to s or d",
                       wy_setting(reader->log->spec->lead, "time_unit").text);
}

static bool read_time(row_reader *reader, int64_t *time_us, GError **error)
{
    const wy_trace_file *spec = reader->log->spec;
    wy_table *table = reader->table;
    int column = reader->columns.time;
    if (!reader->rows)
        reader->has_timestamps = wy_times_is_date(reader->times, column);
    if (reader->has_timestamps) {
        wy_moment moment = {0};
        bool is_read = wy_times_date(reader->times, column, &moment, error);
        *time_us = moment.utc_us;
        return is_read;
    }
    double time_s;
    bool has_unit;
    if (!wy_times_number(reader->times, column, &time_s, &has_unit, error))
        return false;
    if (!reader->rows)
        reader->first_time = time_s;
    if (fabs(time_s) > (has_unit ? LATEST_S : LATEST_PLAIN_S))
        return wy_fail_cell(error, table, column, "is too large for %s; set %s to ms, us or ns",
                            has_unit ? "its unit" : "seconds", wy_setting(spec->lead, "time_unit").text);
    *time_us = llround(time_s * WY_MICROSECONDS_PER_SECOND);
    return has_unit || check_serial_dates(reader, time_s, error);
}

/* A cell that says there was no reading. NaN says so only from a logger: in a table it comes of a failed calculation.
 */
static bool is_missing(const row_reader *reader, int column)
{
    const char *cell = wy_table_text(reader->table, column);
    if (g_ascii_isdigit(*cell))
        return false;
    if (!g_ascii_strcasecmp(cell, "nan"))
        return reader->columns.format != WY_PLAIN_TABLE;
    return wy_table_is_missing(reader->table, column) || (*cell == '[' && g_ascii_isalpha(cell[1]));
}

static bool read_power(const row_reader *reader, const wy_power_column *power, double *power_w, GError **error)
{
    const wy_table *table = reader->table;
    int column = power->column;
    const char *unit;
    *power_w = NAN;
    if (is_missing(reader, column))
        return true;
    if (!wy_table_quantity(table, column, power_w, &unit, error))
        return false;
    double unit_w = *unit ? wy_power_unit_w(unit) : power->unit_w;
    if (isnan(unit_w) && *unit)
        return wy_fail_cell(error, table, column,
                            "is not a number, with or without W, mW, kW or MW; fix the cell or remove the row");
    if (isnan(unit_w))
        return wy_fail_row(error, table, "the unit of column \"%s\" is not clear; set %s to W, mW, kW or MW",
                           wy_excerpt_of(wy_table_names(table)[column]).text,
                           wy_setting(reader->log->spec->lead, "unit").text);
    *power_w *= unit_w;
    if (reader->columns.format != WY_PLAIN_TABLE)
        return true; /* the log counts what is out of range as a spike */
    if (*power_w < 0)
        return wy_fail_cell(error, table, column, "is a negative power; fix the cell or remove the row");
    if (*power_w > WY_MOST_TRACE_W && !power->is_one_chip)
        return wy_fail_cell(error, table, column, "is more than %g W; fix the cell, or check the unit",
                            WY_MOST_TRACE_W);
    return true;
}

static bool read_row(row_reader *reader, GError **error)
{
    const wy_columns *columns = &reader->columns;
    int64_t round, time_us;
    int device = wy_row_devices_next(reader->devices, &round, error);
    if (device < 0)
        return false;
    if (columns->time == WY_NO_COLUMN)
        time_us = llround((double)round * columns->spec->interval_s * WY_MICROSECONDS_PER_SECOND);
    else if (!read_time(reader, &time_us, error))
        return false;

    double total_w = 0, share_w = 0;
    for (guint i = 0; i < columns->powers->len; i++) {
        const wy_power_column *power = &g_array_index(columns->powers, wy_power_column, i);
        double power_w;
        if (!read_power(reader, power, &power_w, error))
            return false;
        *(power->part == WY_GPU_SHARE ? &share_w : &total_w) += power_w;
        if (power->part == WY_GPU_SHARE && share_w > total_w * (1 + ROUNDING))
            return wy_fail_cell(error, reader->table, power->column,
                                "is above the total of %.10g W; gpu_power is a part of power, so check both columns",
                                total_w);
        if (!wy_power_log_put(reader->log, device + (int)i, time_us, power_w, wy_table_line(reader->table), error)) {
            g_prefix_error(error, "%s", columns->time == WY_NO_COLUMN ? "this row " : "");
            wy_table_blame(reader->table, columns->time, error);
            return false;
        }
    }
    wy_row_devices_note(reader->devices, time_us, total_w);
    reader->rows++;
    return true;
}

/* People often leave out the last line end, so that alone proves nothing. A logger's numbers keep their form, so there
 * a shorter cell shows it too, unless only decimals are lost. */
static bool is_cut_short(const row_reader *reader)
{
    int last = reader->width - 1;
    const char *cell = wy_table_text(reader->table, last);
    if (wy_table_width(reader->table) < reader->width)
        return true;
    bool is_power = false;
    for (guint i = 0; i < reader->columns.powers->len; i++)
        is_power |= g_array_index(reader->columns.powers, wy_power_column, i).column == last;
    if (reader->columns.format == WY_PLAIN_TABLE)
        return is_power && !*cell;
    return strlen(cell) < reader->last_length && (last == reader->columns.time || (is_power && !strchr(cell, '.')));
}

/* WattAMeter leaves out the powers that it derives, at the end of each batch that it writes. */
static bool check_width(const row_reader *reader, GError **error)
{
    int count = wy_table_width(reader->table);
    bool is_ragged = reader->columns.format == WY_DCGMI || reader->columns.format == WY_WATTAMETER;
    if (!is_ragged || count == reader->width || (count < reader->width && reader->columns.format == WY_WATTAMETER))
        return true;
    return wy_fail_row(error, reader->table,
                       "the row has %d cells where the header makes %d; remove it, and log no field that holds text",
                       count, reader->width);
}

/* Among the rows of dcgmi stand its units, and those of MIG instances, which repeat the power of their GPU. */
static bool is_aside(const row_reader *reader)
{
    return reader->columns.format == WY_DCGMI && !g_str_equal(wy_table_text(reader->table, 0), "GPU");
}

static bool read_rows(row_reader *reader, GError **error)
{
    while (wy_table_next(reader->table, error)) {
        if (is_aside(reader))
            continue;
        if (wy_table_is_unended(reader->table) && is_cut_short(reader))
            reader->log->defects[WY_CUT_LINE]++;
        else if (!check_width(reader, error) || !read_row(reader, error))
            return false;
        reader->last_length = strlen(wy_table_text(reader->table, reader->width - 1));
    }
    if (!wy_table_ended(reader->table))
        return false;
    if (reader->rows < 2)
        return wy_fail_row(error, reader->table, "the table has %s; a trace needs at least two readings",
                           reader->rows ? "only one row" : "no rows");
    return wy_row_devices_check(reader->devices, error);
}

static char *list_columns(const row_reader *reader)
{
    const GArray *powers = reader->columns.powers;
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < powers->len; i++) {
        const wy_power_column *power = &g_array_index(powers, wy_power_column, i);
        const char *joint =
            power->part == WY_GPU_SHARE && i && power[-1].part != WY_GPU_SHARE ? ", of which GPUs " : " + ";
        if (i < MOST_LISTED || i + 1 == powers->len)
            g_string_append_printf(list, "%s%s", i ? joint : "",
                                   wy_excerpt_of(wy_table_names(reader->table)[power->column]).text);
        else if (i == MOST_LISTED)
            g_string_append(list, " + ...");
    }
    return g_string_free(list, FALSE);
}

bool wy_power_log_read_rows(wy_power_log *log, const wy_input *input, const char *const *header, GError **error)
{
    g_autoptr(GArray) powers = g_array_new(FALSE, FALSE, sizeof(wy_power_column));
    row_reader reader = {log, .columns = {log->spec, log->format, .powers = powers}};
    bool is_blank_separated = log->format != WY_PLAIN_TABLE;
    wy_table_spec spec = {*input,
                          .check_header = wy_columns_choose,
                          .data = &reader.columns,
                          .header = header,
                          .separator = is_blank_separated ? ' ' : 0,
                          .is_ragged = is_blank_separated,
                          .may_be_cut = true};
    g_autoptr(wy_table) table = reader.table = wy_table_open(&spec, error);
    g_autoptr(wy_row_devices) devices = reader.devices =
        table ? wy_row_devices_new(table, &reader.columns, log, error) : NULL;
    if (!devices)
        return false;
    g_autoptr(wy_times) times = reader.times = wy_times_new(table, &log->spec->source);
    const char *const *names = wy_table_names(table);
    for (int i = 0; names[i]; i++)
        reader.width = *names[i] ? i + 1 : reader.width;
    log->format = reader.columns.format;
    log->holds_means = reader.columns.holds_means;
    log->columns = list_columns(&reader);
    return read_rows(&reader, error);
}
