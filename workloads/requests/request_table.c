/* Reads a table that has a row for each request, as Azure publishes them, or for each rate. */
#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "core/series.h"
#include "core/statistics.h"
#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/time/times.h"
#include "workloads/requests/arrivals.h"

#define MOST_RATE 1e12

typedef struct {
    double time_s, per_s;
} rate_row;

typedef struct {
    wy_requests *arrivals;
    wy_table *table;
    int time, rate;
    wy_times *times;
    bool has_unit;      /* of times that are numbers */
    double rate_unit_s; /* the time for which a rate counts requests */

    int64_t rows;
    double time_s, gap_s; /* of the row, and since the one before */
    int64_t even_gaps;    /* within a tenth of the gap before */
    double even_gap_s;    /* the last of those */
    double least_s, most_s;
    int64_t blanks; /* since the last rate */
    rate_row *rates;
    size_t count, capacity;
} table_reader;

static int first_among(const char *const *names, const char *const *wanted)
{
    int column = WY_NO_COLUMN;
    for (; *wanted && column == WY_NO_COLUMN; wanted++)
        column = wy_column_among(names, *wanted);
    return column;
}

/* A second, unless the name ends as "requests/min", "rate_per_hour" or "rpm" do. */
static double rate_unit_s(const char *name)
{
    if (g_regex_match_simple("(?<![a-z])[rq]pm\\W*$", name, G_REGEX_CASELESS, 0))
        return 60;
    g_auto(GStrv) parts = g_regex_split_simple("(?:per|/)[ _]*([a-z]+)\\W*$", name, G_REGEX_CASELESS, 0);
    double unit_s = parts[0] && parts[1] ? wy_time_unit_s(parts[1]) : NAN;
    return isnan(unit_s) ? 1 : unit_s;
}

static bool find_columns(void *data, const char *const *names, GError **error)
{
    table_reader *reader = data;
    const wy_request_file *spec = reader->arrivals->spec;
    reader->time = spec->source.time ? wy_column_among(names, spec->source.time) : wy_time_column_among(names, true);
    reader->rate = spec->rate ? wy_column_among(names, spec->rate)
                              : first_among(names, WY_NAMES("rate_per_s", "requests_per_s", "rate", "rps", "qps"));
    if (spec->format == WY_REQUEST_ROWS)
        reader->rate = WY_NO_COLUMN;
    if (reader->time == WY_NO_COLUMN)
        return wy_fail(error, "no column is called timestamp or time; name the one that holds it with the log's time");
    if (spec->format == WY_RATE_ROWS && reader->rate == WY_NO_COLUMN)
        return wy_fail(error, "no column is called rate_per_s; name the one that holds it with the log's rate");
    reader->rate_unit_s = reader->rate == WY_NO_COLUMN ? 1 : rate_unit_s(names[reader->rate]);
    return true;
}

static bool read_time(table_reader *reader, GError **error)
{
    wy_requests *arrivals = reader->arrivals;
    double number = 0, time_s;
    wy_moment moment = {0};
    bool is_date = wy_times_is_date(reader->times, reader->time);
    if (is_date ? !wy_times_date(reader->times, reader->time, &moment, error)
                : !wy_times_number(reader->times, reader->time, &number, &reader->has_unit, error))
        return false;
    if (!wy_requests_time(arrivals, is_date ? &moment : NULL, number, &time_s, error))
        return wy_fail_in_row(error, reader->table);

    if (reader->rows > 1 && fabs(time_s - reader->time_s - reader->gap_s) < 0.1 * fabs(reader->gap_s)) {
        reader->even_gaps++;
        reader->even_gap_s = fabs(reader->gap_s);
    }
    reader->gap_s = time_s - reader->time_s;
    reader->time_s = time_s;
    reader->least_s = MIN(reader->least_s, time_s);
    reader->most_s = MAX(reader->most_s, time_s);
    reader->rows++;
    return true;
}

static bool read_rate(table_reader *reader, GError **error)
{
    if (reader->rows > 1 && reader->gap_s <= 0)
        return wy_fail_cell(error, reader->table, reader->time,
                            "is not after the row before; sort the rates by time, with one row for each");
    if (wy_table_is_missing(reader->table, reader->rate)) {
        reader->blanks += reader->count > 0;
        return true;
    }
    reader->arrivals->held += reader->blanks;
    reader->blanks = 0;
    double rate;
    if (!wy_table_number(reader->table, reader->rate, &rate, error))
        return false;
    if (rate < 0 || rate > MOST_RATE)
        return wy_fail_cell(error, reader->table, reader->rate, "is out of range; a rate is from 0 to %g", MOST_RATE);
    if (!wy_reserve(&reader->rates, &reader->capacity, reader->count + 1))
        return wy_fail_system(error, "not enough memory for %zu rates", reader->count);
    reader->rates[reader->count++] = (rate_row){reader->time_s, rate / reader->rate_unit_s};
    return true;
}

/* A rate holds until the next, and the last for the median gap. */
static bool add_rates(const table_reader *reader, GError **error)
{
    if (reader->count < 2)
        return wy_fail(error, "it takes two rates to tell how long one holds; add a row, or use serving.rate_per_s");
    const rate_row *rates = reader->rates, *last = rates + reader->count - 1;
    g_autofree double *gaps_s = wy_series_new(reader->count - 1, error);
    for (size_t i = 0; gaps_s && i + 1 < reader->count; i++)
        gaps_s[i] = rates[i + 1].time_s - rates[i].time_s;
    double median_s;
    if (!gaps_s || !wy_quantiles(gaps_s, reader->count - 1, (double[]){0.5}, 1, &median_s, error))
        return false;
    for (const rate_row *row = rates; row <= last; row++)
        if (!wy_requests_add_rate(reader->arrivals, row->time_s, row < last ? row[1].time_s : row->time_s + median_s,
                                  row->per_s, error))
            return false;
    return true;
}

/* Rows at mostly even times that count no tokens are surely rates, which as requests would give next to no demand. */
static bool check_requests(const table_reader *reader, GError **error)
{
    const char *const *names = wy_table_names(reader->table);
    const char *other = NULL;
    if (reader->rows < 3 || 3 * reader->even_gaps < 2 * (reader->rows - 2) ||
        reader->arrivals->spec->format == WY_REQUEST_ROWS)
        return true;
    for (int i = 0; names[i]; i++) {
        if (strstr(wy_heading_split(names[i]).stem, "token"))
            return true;
        if (i != reader->time && *names[i] && !other)
            other = names[i];
    }
    return !other || wy_fail(error,
                             "the rows are %g s apart, so they look like rates; name their column with the log's rate "
                             "(such as \"%s\"), or set its format to requests",
                             reader->even_gap_s, wy_excerpt_of(other).text);
}

/* Read as seconds, a spreadsheet's serial dates would put all requests in the same few minutes. */
static bool check_unit(const table_reader *reader, GError **error)
{
    if (!reader->rows || reader->arrivals->has_dates || reader->has_unit || reader->least_s < WY_SERIAL_DATE_1970 ||
        reader->most_s > 3 * WY_SERIAL_DATE_1970 || reader->most_s - reader->least_s > 3660)
        return true;
    return wy_fail(error, "the times look like a spreadsheet's serial dates; format them as dates, or set the log's "
                          "time_unit to s");
}

static bool read_rows(table_reader *reader, GError **error)
{
    bool has_rates = reader->rate != WY_NO_COLUMN;
    while (wy_table_next(reader->table, error)) {
        if (!read_time(reader, error) || (has_rates && !read_rate(reader, error)))
            return false;
        if (!has_rates && !wy_requests_add_request(reader->arrivals, reader->time_s, error))
            return wy_fail_in_row(error, reader->table);
    }
    if (!wy_table_ended(reader->table))
        return false;
    if (!check_unit(reader, error) || !(has_rates ? add_rates(reader, error) : check_requests(reader, error)))
        return wy_fail_within(error, "%s: ", reader->arrivals->spec->source.file);
    reader->arrivals->sha256 = g_strdup(wy_table_sha256(reader->table));
    return true;
}

bool wy_requests_read_table(wy_requests *arrivals, GError **error)
{
    const wy_request_file *spec = arrivals->spec;
    table_reader reader = {arrivals, .least_s = INFINITY, .most_s = -INFINITY};
    const char *time = spec->source.time, *named[] = {time ? time : spec->rate, time ? spec->rate : NULL, NULL};
    wy_table_spec table_spec = {wy_file_input(&spec->source), named, .check_header = find_columns, .data = &reader};
    g_autoptr(wy_table) table = reader.table = wy_table_open(&table_spec, error);
    g_autoptr(wy_times) times = reader.times = table ? wy_times_new(table, &spec->source) : NULL;
    bool is_read = table && read_rows(&reader, error);
    g_free(reader.rates);
    return is_read;
}
