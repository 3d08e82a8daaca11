#include "workloads/requests/request_log.h"

#include <math.h>

#include "core/buffer.h"
#include "core/series.h"
#include "workloads/requests/arrivals.h"

const char *const wy_request_format_names[] = {"requests", "rates", "jsonl", "counts", NULL};

enum { MOST_YEARS = 20 };
/* September 2001 and 2100, in Unix time. */
#define FIRST_UNIX_S 1e9
#define LAST_UNIX_S 4.1e9

bool wy_requests_time(wy_requests *arrivals, const wy_moment *date, double seconds, double *time_s, GError **error)
{
    if (seconds < 0)
        return wy_fail(error, "the time is negative; count from the period's start, or write dates");
    if (seconds > LAST_UNIX_S)
        return wy_fail(error, "a time of %g s is too late even as Unix time; set the log's time_unit", seconds);
    bool is_date = date || seconds >= FIRST_UNIX_S;
    if (arrivals->has_times && arrivals->has_dates != is_date)
        return wy_fail(error, "this time is %sa date, unlike those before it; write all times alike",
                       is_date ? "" : "not ");
    arrivals->has_times = true;
    arrivals->has_dates = is_date;
    arrivals->has_text_dates |= date != NULL;
    wy_tick zero = is_date ? arrivals->period->start_utc : 0;
    *time_s = date ? (double)(date->utc_us - zero * WY_MICROSECONDS_PER_TICK) / 1e6 : seconds - wy_seconds(zero);
    return true;
}

static bool add(wy_requests *arrivals, int64_t minute, double requests, GError **error)
{
    if (arrivals->count && arrivals->items[arrivals->count - 1].minute == minute) {
        arrivals->items[arrivals->count - 1].requests += requests;
        return true;
    }
    arrivals->first = arrivals->count ? MIN(arrivals->first, minute) : minute;
    arrivals->last = arrivals->count ? MAX(arrivals->last, minute) : minute;
    if ((arrivals->last - arrivals->first) * WY_MINUTE > WY_DAY * 366 * MOST_YEARS)
        return wy_fail(error, "the log spans over %d years; check its times and their unit", MOST_YEARS);
    if (!wy_reserve(&arrivals->items, &arrivals->capacity, arrivals->count + 1))
        return wy_fail_system(error, "not enough memory for the log; sort it by time");
    arrivals->items[arrivals->count++] = (wy_request_count){minute, requests};
    return true;
}

bool wy_requests_add_request(wy_requests *arrivals, double time_s, GError **error)
{
    return add(arrivals, (int64_t)floor(time_s / 60), 1, error);
}

bool wy_requests_add_rate(wy_requests *arrivals, double from_s, double to_s, double per_s, GError **error)
{
    for (int64_t minute = (int64_t)floor(from_s / 60); (double)minute * 60 < to_s; minute++) {
        double start_s = (double)minute * 60;
        if (!add(arrivals, minute, per_s * (MIN(to_s, start_s + 60) - MAX(from_s, start_s)), error))
            return false;
    }
    return true;
}

static void clear_arrivals(wy_requests *arrivals)
{
    g_free(arrivals->items);
    g_free(arrivals->sha256);
    wy_result_free(arrivals->notes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_requests, clear_arrivals)

wy_request_log *wy_request_log_read(const wy_request_file *spec, const wy_period *period, GError **error)
{
    g_auto(wy_requests) arrivals = {spec, period, wy_result_new()};
    bool is_json =
        spec->format == WY_REQUESTS_UNSTATED
            ? g_regex_match_simple("\\.(jsonl?|ndjson)(\\.gz)?$", spec->source.file, G_REGEX_CASELESS | G_REGEX_RAW, 0)
            : spec->format == WY_REQUEST_JSON;
    if (!(is_json ? wy_requests_read_json : wy_requests_read_table)(&arrivals, error))
        return NULL;
    if (!arrivals.count)
        return wy_fail(error, "%s: the log is empty; give it a row for each request or rate", spec->source.file);

    size_t minutes = (size_t)(arrivals.last - arrivals.first + 1);
    double *requests = wy_series_new(minutes, error);
    if (!requests)
        return NULL;
    for (size_t i = 0; i < arrivals.count; i++)
        requests[arrivals.items[i].minute - arrivals.first] += arrivals.items[i].requests;
    wy_request_log *log = g_new(wy_request_log, 1);
    *log = (wy_request_log){arrivals.first,
                            minutes,
                            requests,
                            arrivals.has_dates,
                            arrivals.held,
                            g_steal_pointer(&arrivals.sha256),
                            g_steal_pointer(&arrivals.notes),
                            arrivals.has_text_dates};
    return log;
}

void wy_request_log_free(wy_request_log *log)
{
    if (!log)
        return;
    g_free(log->requests);
    g_free(log->sha256);
    wy_result_free(log->notes);
    g_free(log);
}

double *wy_request_log_rates(const wy_request_log *log, int64_t first, int64_t cycle, size_t minutes, GError **error)
{
    double *rates = wy_series_new(minutes, error);
    int64_t at = -first - (cycle ? wy_floor_div(-first, cycle) * cycle : 0);
    for (size_t i = 0; rates && i < minutes; i++) {
        if (at >= 0 && at < (int64_t)log->minutes)
            rates[i] = log->requests[at] / 60;
        if (++at == cycle)
            at = 0;
    }
    return rates;
}
