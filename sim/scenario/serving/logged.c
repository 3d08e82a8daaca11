/* The demand of a stream that has a `log`. */
#include <inttypes.h>

#include "core/keys/idle.h"
#include "readers/table/table.h"
#include "sim/scenario/serving/parts.h"
#include "workloads/requests/request_log.h"

typedef struct wy_request_log_keys {
    const wy_yaml *node;
    wy_request_file spec;
    const char *start;
    double scale;
    bool repeat;
    wy_tick length;
} log_keys;

const wy_section wy_request_log_section = {
    sizeof(log_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(log_keys, spec.source),
         "A table with a row for each request, rate or count, or JSON Lines of requests, whose times are in ms.",
         .required = true},
        {"format", offsetof(log_keys, spec.format), WY_KEY_CHOICE, "By default, told from the file's name and columns.",
         .choices = wy_request_format_names},
        {"rate", offsetof(log_keys, spec.rate), WY_KEY_TEXT,
         "The column of rates, such as `rate_per_s`, or of each interval's count, such as `requests`; by default, one "
         "that is named so."},
        {WY_INCLUDE_FILE_KEYS(log_keys, spec.source, "time", "time_unit", "timezone", "date_order")},
        {WY_KEY(log_keys, start, TEXT), "Moves the log's first minute to this local date and time."},
        {WY_KEY(log_keys, scale, NUMBER), "Multiplies its rates.", .max = 1e12, .fallback = "1"},
        {WY_KEY(log_keys, repeat, FLAG), "Repeats the log, before and after itself, to fill the period.",
         .fallback = "false"},
        {WY_KEY(log_keys, length, DURATION),
         "Cuts the log to so many whole minutes, or pads it with no requests. By default it lasts from its first "
         "minute to its last.",
         .min = WY_MINUTE, .max = WY_LONGEST},
        {0},
    },
    "file"};

/* The minute of the period at which the log starts. */
static bool find_start(const wy_site *site, const log_keys *stated, const wy_request_log *log, int64_t *first,
                       GError **error)
{
    *first = log->first;
    if (stated->start) {
        wy_tick start;
        if (!wy_site_read_time(site, stated->node, "start", &start, error))
            return false;
        *first = wy_floor_div(start, WY_MINUTE);
    } else if (log->has_dates && !stated->repeat &&
               (*first * WY_MINUTE >= site->period.length || *first + (int64_t)log->minutes <= 0)) {
        wy_result_warn(site->notes,
                       "%s starts at %s, outside the period, so it is moved to the period's start; set the period, or "
                       "the log's start",
                       stated->spec.source.file, wy_time_text(site->period.start_utc + *first * WY_MINUTE).text);
        *first = 0;
    }
    return true;
}

static void warn_of_cover(const wy_site *site, const char *file, const wy_request_log *log, int64_t first)
{
    int64_t minutes = wy_steps(site->period.length, WY_MINUTE), covered = 0;
    double outside = 0;
    for (int64_t i = 0; i < (int64_t)log->minutes; i++) {
        bool is_inside = first + i >= 0 && first + i < minutes;
        covered += is_inside;
        outside += is_inside ? 0 : log->requests[i];
    }
    if (outside >= 0.5)
        wy_result_warn(site->notes, "%.0f requests of %s fall outside the period, and are left out", outside, file);
    if (covered * 2 < minutes)
        wy_result_warn(site->notes,
                       "%s covers %.4g of the period's %g hours, and no requests come in the rest; shorten the period, "
                       "or set the log's repeat",
                       file, wy_hours(covered * WY_MINUTE), wy_hours(site->period.length));
}

typedef struct {
    wy_request_file spec;
    const wy_period *period;
} log_request;

static void *load_log(const void *data, size_t *bytes, GError **error)
{
    const log_request *asked = data;
    wy_request_log *log = wy_request_log_read(&asked->spec, asked->period, error);
    *bytes = log ? log->minutes * sizeof *log->requests : 0;
    return log;
}

static const wy_request_log *read_log(const wy_site *site, const log_keys *stated, const char *stream, GError **error)
{
    g_autofree char *lead = g_strdup_printf("serving.streams.%s.log.", stream);
    wy_request_file spec = stated->spec;
    spec.source = wy_file_keys_within(spec.source, lead, site->zone);
    g_autofree char *keys = wy_section_text(stated->node, (const char *[]){"start", "scale", "repeat", "length", NULL});
    const wy_request_log *log = wy_cache_get(
        site->inputs, &(wy_loader){load_log, (GDestroyNotify)wy_request_log_free}, &(log_request){spec, &site->period},
        error, "request log %s %" PRId64 " %s", wy_zone_name(site->zone), site->period.start_utc, keys);
    if (!log)
        return NULL;
    wy_keys_mention(stated->node, log->has_text_dates ? WY_NAMES("time_unit") : WY_NAMES("date_order", "timezone"),
                    site->notes, lead,
                    log->has_text_dates ? "the log's times are dates" : "the log's times are numbers");
    g_autofree char *role = g_strdup_printf("serving.streams.%s.log", stream);
    wy_result_add_source(site->notes, (wy_source){role, stated->spec.source.file, log->sha256, "user"});
    wy_result_copy_warnings(site->notes, log->notes, "");
    if (log->held)
        wy_result_mention(site->notes, "%" PRId64 " rows of %s have no rate, so the one before holds through them",
                          log->held, stated->spec.source.file);
    return log;
}

bool wy_site_read_request_log(wy_site *site, size_t index, GError **error)
{
    const log_keys *stated = wy_stream_keys_at(site, index)->log;
    wy_stream *stream = &site->serving->streams[index];
    if (stated->length != WY_UNSET && stated->length % WY_MINUTE)
        return wy_fail_at(error, wy_keys_place(stated->node, "length"), "a length of %s is not whole minutes; round it",
                          wy_duration_text(stated->length).text);
    const wy_request_log *log = read_log(site, stated, stream->name, error);
    int64_t first;
    if (!log || !find_start(site, stated, log, &first, error))
        return false;
    int64_t length = stated->length == WY_UNSET ? (int64_t)log->minutes : stated->length / WY_MINUTE;
    wy_request_log cut = *log;
    cut.minutes = MIN(log->minutes, (size_t)length);
    if (!stated->repeat)
        warn_of_cover(site, stated->spec.source.file, &cut, first);

    stream->scale = stated->scale;
    stream->demand = wy_request_log_rates(&cut, first, stated->repeat ? length : 0,
                                          (size_t)wy_steps(site->period.length, WY_MINUTE), error);
    g_ptr_array_add(site->owned, stream->demand);
    return stream->demand;
}
