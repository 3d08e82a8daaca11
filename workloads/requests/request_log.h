/* Logs of requests and tables of rates, read as the requests of each minute. docs/model/serving.md lists the formats.
 */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"

typedef enum {
    WY_REQUESTS_UNSTATED = -1,
    WY_REQUEST_ROWS,
    WY_RATE_ROWS,
    WY_REQUEST_JSON,
    WY_COUNT_ROWS
} wy_request_format;
/* "requests", "rates", "jsonl", "counts", NULL */
extern const char *const wy_request_format_names[];

typedef struct {
    wy_file_keys source;
    wy_request_format format;
    const char *rate; /* the name of the column, or NULL to tell it from the header */
} wy_request_file;

typedef struct {
    int64_t first;    /* the minute of requests[0], from the period's start */
    size_t minutes;   /* at least one */
    double *requests; /* in each */
    bool has_dates;   /* otherwise its times count from the period's start */
    int64_t held;     /* rows among the rates that have none, through which the one before holds */
    char *sha256;
    wy_result *notes;    /* its warnings */
    bool has_text_dates; /* and not Unix times */
} wy_request_log;

wy_request_log *wy_request_log_read(const wy_request_file *spec, const wy_period *period, GError **error);
void wy_request_log_free(wy_request_log *log);

/* The requests a second in each of the period's `minutes`, with the log starting at minute `first`. Unless `cycle` is
 * 0, so many minutes of it repeat, both before and after. The caller frees it. */
double *wy_request_log_rates(const wy_request_log *log, int64_t first, int64_t cycle, size_t minutes, GError **error);
