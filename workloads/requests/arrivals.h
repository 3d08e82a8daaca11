/* What the readers of request logs share: arrivals gather here, in any order, and become a log. */
#pragma once

#include "workloads/requests/request_log.h"

typedef struct {
    int64_t minute;
    double requests;
} wy_request_count;

/* Start it zeroed but for `spec`, `period` and `notes`. */
typedef struct {
    const wy_request_file *spec;
    const wy_period *period;
    wy_result *notes; /* for warnings */
    bool has_dates;
    bool has_times;      /* one has been read, which settled `has_dates` */
    bool has_text_dates; /* and not Unix times */
    int64_t held;
    char *sha256; /* set by a reader that reached the end */

    wy_request_count *items; /* one for each run of requests in the same minute */
    size_t count, capacity;
    int64_t first, last;
} wy_requests;

/* Gives a time as seconds from the period's start. It is `date`, or if that is NULL `seconds`, which from 10^9 on are
 * Unix time. These messages name no place. */
bool wy_requests_time(wy_requests *arrivals, const wy_moment *date, double seconds, double *time_s, GError **error);

/* These add one request, and `per_s` of them in each second of a span. */
bool wy_requests_add_request(wy_requests *arrivals, double time_s, GError **error);
bool wy_requests_add_rate(wy_requests *arrivals, double from_s, double to_s, double per_s, GError **error);

typedef struct {
    double time_s, value;
} wy_rate_row;

/* Rates a second, each of which holds until the next; or counts of the requests in each row's interval. */
typedef struct {
    const wy_rate_row *rows; /* at rising times */
    size_t count;
    bool are_counts;
    bool is_even;   /* most gaps between rows are alike */
    bool mark_ends; /* of the intervals */
    const char *heading;
} wy_rate_rows;

/* Adds them all, and warns of holes. The last row lasts for the median gap. */
bool wy_requests_add_rows(wy_requests *arrivals, const wy_rate_rows *rows, GError **error);

/* Each reads the whole file of `spec`. */
bool wy_requests_read_table(wy_requests *arrivals, GError **error);
bool wy_requests_read_json(wy_requests *arrivals, GError **error);
