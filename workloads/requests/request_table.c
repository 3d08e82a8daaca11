/* Reads a table that has a row for each request, as Azure publishes them, or for each rate or count. */
#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "core/units.h"
#include "readers/excerpt.h"
#include "readers/series/labels.h"
#include "readers/time/times.h"
#include "workloads/requests/arrivals.h"

#define MOST_RATE 1e12

typedef struct {
    wy_requests *arrivals;
    wy_table *table;
    int time, rate;
    wy_times *times;
    bool has_unit;      /* of times that are numbers */
    double rate_unit_s; /* the time for which a rate counts requests */

    bool has_counts; /* the rate is the number of requests in the row's interval */
    wy_labels *labels;
    GError *disorder; /* at the first rate that is not after the one before */

    int64_t rows, utc_us;
    double time_s, gap_s; /* of the row, and since the one before */
    int64_t even_gaps;    /* within a tenth of the gap before */
    double even_gap_s;    /* the last of those */
    double least_s, most_s;
    int64_t blanks; /* since the last rate */
    wy_rate_row *rates;
    size_t count, capacity;
} table_reader;

#define REQUESTS "(requests?|reqs?|quer(y|ies)|arrivals|calls|invocations)"
#define PER "[ _([]*(per|/)[ _]*([a-z]+)\\W*$"

static int first_match(const char *const *names, const char *pattern)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_isalpha(*names[i]) && wy_fits(pattern, names[i]))
            return i;
    return WY_NO_COLUMN;
}

/* The time for which a name such as "requests/min", "rate_per_hour" or "rpm" counts requests; otherwise NAN. */
static double rate_unit_s(const char *name)
{
    if (wy_fits("(?<![a-z])[rq]p[ms]\\W*$", name))
        return wy_fits("m\\W*$", name) ? 60 : 1;
    g_auto(GStrv) parts = g_regex_split_simple(PER, name, G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 2 ? wy_time_unit_s(parts[2]) : NAN;
}

/* A heading such as "response time" must not pass for the time, so it is a plain one, or the hour of a date. */
static int find_time(const char *const *names, const wy_zone *stated)
{
    int likely = wy_time_column_among(names, stated, false);
    bool is_hour =
        likely != WY_NO_COLUMN && wy_fits("^(hour|he$|(interval|window|period).?(start|end))", names[likely]);
    return is_hour ? likely : wy_time_column_among(names, stated, true);
}

static int find_rate(const char *const *names, wy_request_format format)
{
    int column = format == WY_COUNT_ROWS ? WY_NO_COLUMN : first_match(names, "^(rate|requests).?per.?s$");
    if (column == WY_NO_COLUMN && format != WY_COUNT_ROWS)
        column = first_match(names, "^((request.?)?rate|[rq]p[sm])$|^(" REQUESTS
                                    "|rate)[ _]*(per|/)[ _]*(s|sec|second|min|minute|h|hr|hour|day)$");
    return column != WY_NO_COLUMN
               ? column
               : first_match(names,
                             "^((n|num|number|total)[ _]?(of )?)?(requests|queries|arrivals|invocations)$|^(" REQUESTS
                             "[ _]?)?count$");
}

static bool find_columns(void *data, const char *const *names, GError **error)
{
    table_reader *reader = data;
    const wy_request_file *spec = reader->arrivals->spec;
    reader->time =
        spec->source.time ? wy_column_among(names, spec->source.time) : find_time(names, spec->source.timezone);
    reader->rate = spec->format == WY_REQUEST_ROWS ? WY_NO_COLUMN
                   : spec->rate                    ? wy_column_among(names, spec->rate)
                                                   : find_rate(names, spec->format);
    if (reader->time == WY_NO_COLUMN)
        return wy_fail(error, "no column is called timestamp or time; name the one that holds it with the log's time");
    if (reader->rate == WY_NO_COLUMN && (spec->format == WY_RATE_ROWS || spec->format == WY_COUNT_ROWS))
        return wy_fail(error, "no column is called %s; name the one that holds it with the log's rate",
                       spec->format == WY_RATE_ROWS ? "rate_per_s" : "requests");
    if (reader->rate == WY_NO_COLUMN)
        return true;
    const char *name = names[reader->rate];
    double unit_s = rate_unit_s(name);
    bool names_count = isnan(unit_s) && !wy_fits("rate", name) && wy_fits("count|total|^n(um)?(_|$)|" REQUESTS, name);
    reader->has_counts = spec->format == WY_COUNT_ROWS || (spec->format != WY_RATE_ROWS && names_count);
    reader->rate_unit_s = isnan(unit_s) || reader->has_counts ? 1 : unit_s;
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
    /* Rates are in order, so a time that does not pass the one before is of the repeated hour's second round. */
    int64_t repeat_us = moment.repeat * WY_MICROSECONDS_PER_TICK;
    if (reader->rate != WY_NO_COLUMN && moment.utc_us <= reader->utc_us && moment.utc_us + repeat_us > reader->utc_us)
        moment.utc_us += repeat_us;
    reader->utc_us = moment.utc_us;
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
    wy_labels_note(reader->labels, llround(reader->time_s * 1e3));
    if (reader->rows > 1 && reader->gap_s <= 0 && !reader->disorder)
        (void)wy_fail_cell(&reader->disorder, reader->table, reader->time,
                           "is not after the row before; sort the %s by time, with one row for each",
                           reader->has_counts ? "counts" : "rates");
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
    reader->rates[reader->count++] = (wy_rate_row){reader->time_s, rate / reader->rate_unit_s};
    return true;
}

static bool is_mostly_even(const table_reader *reader)
{
    return reader->rows >= 3 && 3 * reader->even_gaps >= 2 * (reader->rows - 2);
}

static bool add_rates(const table_reader *reader, GError **error)
{
    /* Counts at any times, in any order, are batches of requests. */
    for (size_t i = 0; reader->disorder && i < reader->count; i++) {
        double from_s = 60 * floor(reader->rates[i].time_s / 60);
        if (!wy_requests_add_rate(reader->arrivals, from_s, from_s + 60, reader->rates[i].value / 60, error))
            return false;
    }
    wy_rate_rows rows = {reader->rates,
                         reader->count,
                         reader->has_counts,
                         is_mostly_even(reader),
                         reader->has_counts && wy_times_mark_ends(reader->times, reader->time),
                         wy_table_names(reader->table)[reader->rate]};
    return reader->disorder || wy_requests_add_rows(reader->arrivals, &rows, error);
}

/* Rows at mostly even times that count no tokens are surely rates, which as requests would give next to no demand. */
static bool check_requests(const table_reader *reader, GError **error)
{
    const char *const *names = wy_table_names(reader->table);
    const char *other = NULL;
    if (!is_mostly_even(reader) || reader->arrivals->spec->format == WY_REQUEST_ROWS)
        return true;
    for (int i = 0; names[i]; i++) {
        if (strstr(wy_heading_split(names[i]).stem, "token"))
            return true;
        if (i != reader->time && *names[i] && !other)
            other = names[i];
    }
    return !other || wy_fail(error,
                             "the rows are %g s apart, so they look like rates; name their column with the log's rate "
                             "(such as \"%s\"), with the format counts if they count each interval's requests, or set "
                             "its format to requests",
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
    if (!wy_labels_check(reader->labels, &reader->arrivals->spec->source, reader->disorder, error))
        return false;
    if (reader->disorder && (!reader->has_counts || is_mostly_even(reader))) {
        g_propagate_error(error, g_steal_pointer(&reader->disorder));
        return false;
    }
    if (wy_times_warning(reader->times))
        wy_result_warn(reader->arrivals->notes, "%s", wy_times_warning(reader->times));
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
    g_autoptr(wy_labels) labels = reader.labels = table ? wy_labels_new(table, reader.time, reader.rate) : NULL;
    bool is_read = table && read_rows(&reader, error);
    g_clear_error(&reader.disorder);
    g_free(reader.rates);
    return is_read;
}
