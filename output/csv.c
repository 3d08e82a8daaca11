#include "output/csv.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "output/decimal.h"
#include "output/folder/failure.h"

struct wy_csv {
    char *name;
    FILE *file;
    int cause; /* errno of the first failure */
    bool in_row;
    char *end; /* of what the buffer holds */
    char buffer[1 << 18];
};

wy_csv *wy_csv_open(const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return wy_fail_to_write(error, name, errno);
    wy_csv *csv = g_new0(wy_csv, 1);
    csv->name = g_steal_pointer(&name);
    csv->file = file;
    csv->end = csv->buffer;
    return csv;
}

static void flush(wy_csv *csv)
{
    size_t size = (size_t)(csv->end - csv->buffer);
    if (!csv->cause && fwrite(csv->buffer, 1, size, csv->file) != size)
        csv->cause = errno;
    csv->end = csv->buffer;
}

bool wy_csv_close(wy_csv *csv, GError **error)
{
    flush(csv);
    if (fclose(g_steal_pointer(&csv->file)) && !csv->cause)
        csv->cause = errno;
    if (csv->cause)
        return wy_fail_to_write(error, csv->name, csv->cause);
    return true;
}

void wy_csv_free(wy_csv *csv)
{
    if (!csv)
        return;
    if (csv->file)
        (void)fclose(csv->file);
    g_free(csv->name);
    g_free(csv);
}

bool wy_csv_failed(const wy_csv *csv)
{
    return csv->cause;
}

/* Leaves room for a separator and a number or a time. */
static void make_room(wy_csv *csv)
{
    if (csv->buffer + sizeof csv->buffer - csv->end <= WY_DECIMAL_SIZE)
        flush(csv);
}

static void put(wy_csv *csv, char c)
{
    make_room(csv);
    *csv->end++ = c;
}

static char *start_cell(wy_csv *csv)
{
    make_room(csv);
    if (csv->in_row)
        *csv->end++ = ',';
    csv->in_row = true;
    return csv->end;
}

void wy_csv_end_row(wy_csv *csv)
{
    put(csv, '\n');
    csv->in_row = false;
}

static bool is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (!*text || !strchr("=+-@", *text))
        return false;
    char *rest;
    return !isfinite(g_ascii_strtod(text, &rest)) || *rest; /* -5 is only a number */
}

void wy_csv_text(wy_csv *csv, const char *text)
{
    start_cell(csv);
    if (!text)
        return;
    /* Some spreadsheets also split at the last two, and a row that starts with # would read as a comment. */
    bool quoted = strpbrk(text, ",\"\r\n;\t") || *text == '#';
    if (quoted)
        put(csv, '"');
    if (is_formula(text))
        put(csv, '\'');
    for (; *text; text++) {
        if (*text == '"')
            put(csv, '"');
        put(csv, *text);
    }
    if (quoted)
        put(csv, '"');
}

void wy_csv_number(wy_csv *csv, double value)
{
    char *cell = start_cell(csv);
    if (isfinite(value))
        csv->end = wy_decimal(cell, value);
}

void wy_csv_integer(wy_csv *csv, int64_t value)
{
    csv->end = wy_decimal_scaled(start_cell(csv), value, 0);
}

void wy_csv_seconds(wy_csv *csv, wy_tick ticks)
{
    char *cell = start_cell(csv);
    if (ticks < WY_NEVER)
        csv->end = wy_decimal_scaled(cell, ticks, 1);
}

static char *two_digits(char *out, char before, int64_t value)
{
    return mempcpy(out, (char[]){before, (char)('0' + value / 10), (char)('0' + value % 10)}, 3);
}

static void put_time(wy_csv *csv, const wy_label *date, wy_tick time_of_day, bool with_tenths)
{
    char *out = mempcpy(start_cell(csv), date->text, strlen("2018-01-01"));
    out = two_digits(out, 'T', time_of_day / WY_HOUR);
    out = two_digits(out, ':', time_of_day / WY_MINUTE % 60);
    out = two_digits(out, ':', time_of_day / WY_SECOND % 60);
    if (with_tenths) {
        *out++ = '.';
        *out++ = (char)('0' + time_of_day % WY_SECOND);
    }
    *out++ = 'Z';
    csv->end = out;
}

bool wy_series_csv_write(const wy_result *result, const char *path, GError **error)
{
    g_autoptr(wy_csv) csv = wy_csv_open(path, error);
    if (!csv)
        return false;
    wy_csv_text(csv, "time");
    for (guint i = 0; i < result->series->len; i++)
        wy_csv_text(csv, ((const wy_series *)result->series->pdata[i])->term.name);
    wy_csv_end_row(csv);

    /* All rows have tenths or none has, because pandas takes the format of a column from its first row. */
    bool with_tenths = result->axis.step % WY_SECOND || result->axis.start_utc % WY_SECOND;
    wy_tick utc = result->axis.start_utc, midnight = -WY_NEVER;
    wy_label date = {""};
    for (size_t row = 0, rows = wy_result_steps(result); row < rows && !csv->cause; row++, utc += result->axis.step) {
        if (utc - midnight >= WY_DAY) {
            midnight = wy_floor_div(utc, WY_DAY) * WY_DAY;
            date = wy_time_text(midnight);
        }
        put_time(csv, &date, utc - midnight, with_tenths);
        for (guint i = 0; i < result->series->len; i++)
            wy_csv_number(csv, ((const wy_series *)result->series->pdata[i])->values[row]);
        wy_csv_end_row(csv);
    }
    return wy_csv_close(csv, error);
}
