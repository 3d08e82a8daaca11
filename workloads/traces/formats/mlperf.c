/* MLPerf's logs of a node's power at the wall. Those of training have a JSON object on each line:
 *     :::MLLOG {"time_ms": 1715960308411, "key": "power_reading", "value": 4316, "metadata": {"host": "node_0"}}
 * Those of inference, spl.txt, come from a power analyser, with the total before each channel's own:
 *     Time,07-17-2024 20:49:56.945,Watts,2511.1,Volts,239.1,...
 * A measurement ends with its last reading, or at a line that stops it. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "readers/time/times.h"
#include "workloads/traces/formats/readers.h"

#define MARK ":::MLLOG"
#define LATEST_MS 1e14

typedef struct {
    wy_kept *kept;
    double unit_w;
} mllog_reader;

static double begin(wy_power_log *log)
{
    log->format = WY_MLPERF;
    log->is_at_wall = true;
    log->stop_us = INT64_MIN;
    return wy_power_log_unit_w(log, 1);
}

/* Submitters write numbers with and without quotes. NAN for anything else. */
static double number_in(json_t *value)
{
    const char *text = json_string_value(value);
    char *end = NULL;
    double number = text ? g_ascii_strtod(text, &end) : json_number_value(value);
    return json_is_number(value) || (text && *text && !*end) ? number : NAN;
}

static bool take_event(mllog_reader *reader, json_t *event, GError **error)
{
    wy_power_log *log = wy_kept_log(reader->kept);
    const char *key = json_string_value(json_object_get(event, "key"));
    json_t *metadata = json_object_get(event, "metadata");
    double time_ms = number_in(json_object_get(event, "time_ms")), value = number_in(json_object_get(event, "value"));
    bool has_time = fabs(time_ms) < LATEST_MS;
    if (!g_strcmp0(key, "power_measurement_stop") && has_time)
        log->stop_us = MAX(log->stop_us, llround(time_ms * 1000));
    if (!g_strcmp0(key, "conversion_eff")) /* its factor is for MLPerf's score, not for the power at the wall */
        log->is_at_wall = g_strcmp0(json_string_value(json_object_get(metadata, "measurement_type")), "DC") != 0;
    if (g_strcmp0(key, "power_reading") != 0)
        return true;
    const char *host = json_string_value(json_object_get(metadata, "host"));
    wy_kept_series *series =
        wy_kept_series_of(reader->kept, (wy_series_label){{host ? host : key, host}, .metric = key}, error);
    if (series && !has_time)
        return wy_fail(error, "%s: a power_reading has no time_ms; mend its line or remove it", log->name);
    return series && wy_kept_add(reader->kept, series, llround(time_ms * 1000), value * reader->unit_w, error);
}

static bool read_events(mllog_reader *reader, wy_lines *lines, GError **error)
{
    wy_power_log *log = wy_kept_log(reader->kept);
    for (const char *line; (line = wy_lines_next(lines, error));) {
        const char *marked = strstr(line, MARK);
        if (!marked || (!strstr(marked, "power_") && !strstr(marked, "conversion_eff") && !wy_lines_unended(lines)))
            continue;
        json_auto_t *event = json_loads(marked + strlen(MARK), JSON_DISABLE_EOF_CHECK, NULL);
        if (!event && wy_lines_unended(lines))
            log->defects[WY_CUT_LINE]++;
        else if (!event)
            return wy_fail(error, "%s:%" PRId64 ": what follows " MARK " is not JSON; mend the line or remove it",
                           log->name, wy_lines_number(lines));
        else if (!take_event(reader, event, error))
            return false;
    }
    return wy_lines_sha256(lines);
}

bool wy_read_mllog(wy_kept *kept, const wy_input *input, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    mllog_reader reader = {kept, begin(log)};
    g_autoptr(wy_lines) lines =
        wy_selection_check_no_rows(&input->select, log->name, error) ? wy_lines_open(input, error) : NULL;
    if (!lines || !read_events(&reader, lines, error))
        return false;
    if (wy_kept_is_empty(kept))
        return wy_fail(error,
                       "%s is a log of MLPerf without a power_reading, as those of results and of switches are; name "
                       "the nodes' logs, power/result_N/node_N.txt",
                       log->name);
    if (!log->is_at_wall)
        wy_power_log_warn(log,
                          "it is DC power, after the power supplies, so it is not taken for that at the wall; if "
                          "it covers the whole node, set %s to wall, which leaves out their losses",
                          wy_setting(log->spec->lead, "boundary").text);
    return true;
}

/* The analyser writes -1 or -2 where it has no reading. */
static bool read_analyser_row(wy_kept *kept, wy_table *table, wy_times *times, double unit_w, GError **error)
{
    enum { TIME = 1, QUANTITY, WATTS };
    if (wy_table_is_unended(table) && wy_table_width(table) <= WATTS + 1) {
        wy_kept_log(kept)->defects[WY_CUT_LINE]++;
        return true;
    }
    if (g_ascii_strcasecmp(wy_table_text(table, QUANTITY), "Watts") != 0)
        return true; /* a notice, or a thermometer's reading */
    wy_kept_series *series = wy_kept_series_of(kept, (wy_series_label){{"Watts"}, .metric = "Watts"}, error);
    wy_moment moment;
    double power_w = NAN;
    return series && wy_times_date(times, TIME, &moment, error) &&
           (wy_table_is_missing(table, WATTS) || wy_table_number(table, WATTS, &power_w, error)) &&
           wy_kept_add(kept, series, moment.utc_us, power_w < 0 ? NAN : power_w * unit_w, error);
}

bool wy_read_analyser_log(wy_kept *kept, const wy_input *input, char separator, GError **error)
{
    wy_power_log *log = wy_kept_log(kept);
    double unit_w = begin(log);
    log->uses = WY_USES_DATES;
    wy_table_spec spec = {
        *input, .header = WY_NAMES("1", "Time", "3", "Watts", "5", "Volts", "7", "Amps", "9", "PF", "11", "Mark"),
        .separator = separator, .is_ragged = true};
    g_autoptr(wy_table) table = wy_table_open(&spec, error);
    if (!table)
        return false;
    wy_file_keys keys = log->spec->source;
    keys.file = log->name;
    keys.date_order = keys.date_order == WY_DATES_UNSTATED ? WY_MONTH_FIRST : keys.date_order;
    g_autoptr(wy_times) times = wy_times_new(table, &keys);
    while (wy_table_next(table, error))
        if (!read_analyser_row(kept, table, times, unit_w, error))
            return false;
    return wy_table_ended(table);
}
