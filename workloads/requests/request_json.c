/* Reads requests from JSON Lines, as Mooncake publishes them. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "core/units.h"
#include "readers/table/lines.h"
#include "workloads/requests/arrivals.h"

/* Some exporters quote their numbers. */
static bool is_numeral(const char *text)
{
    char *end;
    return g_ascii_isdigit(*text) && isfinite(g_ascii_strtod(text, &end)) && !*end;
}

static bool read_time(wy_requests *arrivals, const json_t *request, double *time_s, GError **error)
{
    const wy_file_keys *spec = &arrivals->spec->source;
    const char *key = spec->time ? spec->time : "timestamp";
    const json_t *time = json_object_get(request, key);
    const char *text = json_string_value(time);
    if (!text && !json_is_number(time))
        return wy_fail(error, "the request has no number or date at \"%s\"; name its key with the log's time", key);
    if (!text || is_numeral(text)) {
        double value = text ? g_ascii_strtod(text, NULL) : json_number_value(time);
        double seconds =
            spec->time_unit < 0 ? value / 1000 : value * wy_time_unit_s(wy_time_unit_names[spec->time_unit]);
        return wy_requests_time(arrivals, NULL, seconds, time_s, error);
    }
    wy_moment moment;
    wy_date_order order = spec->date_order;
    return wy_timestamp_read(text, wy_file_zone(spec), &order, spec->lead, &moment, error) &&
           wy_requests_time(arrivals, &moment, 0, time_s, error);
}

static bool read_request(wy_requests *arrivals, const char *line, GError **error)
{
    json_error_t why;
    json_t *request = json_loads(line, JSON_DECODE_INT_AS_REAL, &why);
    if (!request)
        return wy_fail(error, "the line is not JSON at column %d; write one whole object on each line", why.column);
    double time_s;
    bool is_read = read_time(arrivals, request, &time_s, error) && wy_requests_add_request(arrivals, time_s, error);
    json_decref(request);
    return is_read;
}

bool wy_requests_read_json(wy_requests *arrivals, GError **error)
{
    const char *file = arrivals->spec->source.file;
    if (arrivals->spec->rate)
        return wy_fail(
            error, "%s: each line of JSON is one request; remove the log's rate, or save the rates as a table", file);
    wy_input input = wy_file_input(&arrivals->spec->source);
    g_autoptr(wy_lines) lines =
        wy_selection_check_no_rows(&input.select, file, error) ? wy_lines_open(&input, error) : NULL;
    if (!lines)
        return false;
    for (const char *line; (line = wy_lines_next(lines, error));)
        if (line[strspn(line, " \t")] && !read_request(arrivals, line, error))
            return wy_fail_within(error, "%s:%" PRId64 ": ", file, wy_lines_number(lines));
    arrivals->sha256 = g_strdup(wy_lines_sha256(lines));
    return arrivals->sha256;
}
