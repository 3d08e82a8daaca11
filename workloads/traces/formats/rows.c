/* Reads every format that is a table: plain ones, and those of nvidia-smi, dcgmi, WattAMeter and Weights & Biases. */
#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/excerpt.h"
#include "workloads/traces/formats/readers.h"
#include "workloads/traces/formats/row_devices.h"
#include "workloads/traces/formats/row_times.h"

/* Two columns that were rounded apart may differ by this share. */
#define ROUNDING 1e-6

typedef struct {
    wy_power_log *log;
    wy_table *table;
    wy_row_times times;
    wy_columns columns;
    wy_row_devices *devices;
    int width;
    int64_t rows;
    double stated_unit_w,
        first_unit_w;   /* the spec's and the first cell's; 0 until that is read, or without the former */
    size_t last_length; /* of the last cell of the row before */
} row_reader;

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

/* The spec's unit is that of bare numbers. If even the first cell has another, it overrules the cells, which must then
 * all have that one. `*unit_w` is the cell's own, or NAN. */
static bool apply_stated_unit(row_reader *reader, int column, double *unit_w, GError **error)
{
    if (!reader->stated_unit_w) {
        reader->stated_unit_w = wy_power_log_unit_w(reader->log, *unit_w);
        reader->first_unit_w = isnan(*unit_w) ? reader->stated_unit_w : *unit_w;
    }
    if (reader->first_unit_w == reader->stated_unit_w)
        return true;
    if (*unit_w != reader->first_unit_w)
        return wy_fail_cell(error, reader->table, column, "has another unit than the cells before it; remove %s",
                            wy_setting(reader->log->spec->lead, "unit").text);
    *unit_w = reader->stated_unit_w;
    return true;
}

static bool read_power(row_reader *reader, const wy_power_column *power, double *power_w, GError **error)
{
    const wy_table *table = reader->table;
    int column = power->column;
    const char *unit;
    *power_w = NAN;
    if (is_missing(reader, column))
        return true;
    if (!wy_table_quantity(table, column, power_w, &unit, error))
        return false;
    double unit_w = *unit ? wy_power_unit_w(unit) : NAN;
    if (isnan(unit_w) && *unit)
        return wy_fail_cell(error, table, column,
                            "is not a number, with or without W, mW, kW or MW; fix the cell or remove the row");
    if (reader->log->spec->unit && power->part != WY_GPU_SHARE && !apply_stated_unit(reader, column, &unit_w, error))
        return false;
    unit_w = isnan(unit_w) ? power->unit_w : unit_w;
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

/* Weights & Biases logs some metrics in one row and others in the next. dcgmi has rows for GPUs and for CPUs, and also
 * its units, and rows of MIG instances, which repeat the power of their GPU. */
static bool is_in_row(const row_reader *reader, const wy_power_column *power)
{
    if (reader->columns.format == WY_DCGMI)
        return g_str_equal(wy_table_text(reader->table, 0), power->part == WY_CPU_PART ? "CPU" : "GPU");
    return reader->columns.format != WY_WANDB || !wy_table_is_missing(reader->table, power->column);
}

static bool read_row(row_reader *reader, GError **error)
{
    const wy_columns *columns = &reader->columns;
    int64_t round, time_us;
    const int *devices = wy_row_devices_next(reader->devices, &round, error);
    if (!devices)
        return false;
    if (columns->time == WY_NO_COLUMN)
        time_us = llround((double)round * columns->spec->interval_s * WY_MICROSECONDS_PER_SECOND);
    else if (!wy_row_times_read(&reader->times, &time_us, error))
        return false;

    double total_w = 0, share_w = 0;
    for (guint i = 0; i < columns->powers->len; i++) {
        const wy_power_column *power = &g_array_index(columns->powers, wy_power_column, i);
        if (!is_in_row(reader, power))
            continue;
        double power_w;
        if ((devices[i] < 0 && !wy_row_devices_add(reader->devices, i, error)) ||
            !read_power(reader, power, &power_w, error))
            return false;
        *(power->part == WY_GPU_SHARE ? &share_w : &total_w) += power_w;
        if (power->part == WY_GPU_SHARE && share_w > total_w * (1 + ROUNDING))
            return wy_fail_cell(error, reader->table, power->column,
                                "is above the total of %.10g W; gpu_power is a part of power, so check both columns",
                                total_w);
        if (!wy_power_log_put(reader->log, devices[i], time_us, power_w, wy_table_line(reader->table), error)) {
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

static bool is_blank_separated(wy_power_log_format format)
{
    return format == WY_DCGMI || format == WY_DMON || format == WY_WATTAMETER;
}

/* WattAMeter leaves out the powers that it derives, at the end of each batch that it writes. */
static bool check_width(const row_reader *reader, GError **error)
{
    int count = wy_table_width(reader->table);
    if (!is_blank_separated(reader->columns.format) || count == reader->width ||
        (count < reader->width && reader->columns.format == WY_WATTAMETER))
        return true;
    return wy_fail_row(error, reader->table,
                       "the row has %d cells where the header makes %d; remove it, and log no field that holds text",
                       count, reader->width);
}

static bool is_aside(const row_reader *reader)
{
    for (guint i = 0; i < reader->columns.powers->len; i++)
        if (is_in_row(reader, &g_array_index(reader->columns.powers, wy_power_column, i)))
            return false;
    return true;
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
    wy_row_times_review(&reader->times);
    return wy_row_devices_check(reader->devices, error);
}

bool wy_read_power_rows(wy_power_log *log, const wy_input *input, const char *const *header, GError **error)
{
    g_autoptr(GArray) powers = g_array_new(FALSE, FALSE, sizeof(wy_power_column));
    row_reader reader = {log, .columns = {log->spec, log->format, .powers = powers}};
    wy_table_spec spec = {*input,
                          .check_header = wy_columns_choose,
                          .data = &reader.columns,
                          .header = header,
                          .separator = is_blank_separated(log->format) ? ' ' : 0,
                          .is_ragged = is_blank_separated(log->format),
                          .may_be_cut = true};
    g_autoptr(wy_table) table = reader.table = wy_table_open(&spec, error);
    g_autoptr(wy_row_devices) devices = reader.devices =
        table ? wy_row_devices_new(table, &reader.columns, log, error) : NULL;
    if (!devices)
        return false;
    wy_file_keys keys = log->spec->source;
    keys.file = log->name;
    g_autoptr(wy_times) times = wy_times_new(table, &keys);
    reader.times = (wy_row_times){log, table, times, reader.columns.time};
    const char *const *names = wy_table_names(table);
    for (int i = 0; names[i]; i++)
        reader.width = *names[i] ? i + 1 : reader.width;
    wy_columns_note(&reader.columns, names, log);
    return read_rows(&reader, error);
}
