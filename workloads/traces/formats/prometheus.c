/* Reads the JSON that Prometheus answers a range query with:
 *     {"status": "success", "data": {"resultType": "matrix", "result": [{"metric": {...}, "values": [[t, "v"], ...]}]}}
 * A file may hold several answers, one after another or in a list, or just the list of series, as promtool prints it.
 * A tree of a whole answer would be ten times its size, so each series is parsed on its own, less its pairs, which
 * are read as they pass. */
#include <math.h>
#include <string.h>

#include "readers/excerpt.h"
#include "workloads/traces/formats/metrics.h"
#include "workloads/traces/formats/readers.h"

#define LATEST_S 1e11
enum { BLOCK_BYTES = 1 << 16 };
/* Jansson gets all but the readings, and can take 80 times the size of its text. */
enum { MOST_PARSED_BYTES = 2 << 20, MOST_PAIRS = 4000000 };

typedef struct {
    int64_t time_us;
    double value;
} reading;

typedef struct {
    wy_kept *kept;
    wy_power_log *log;
    wy_metrics *metrics;
    GString *envelope, *series, *pair; /* the text outside all series, of the one at hand, and of its pair at hand */
    GArray *pairs;                     /* of reading: those of that series so far */
    bool has_bad_pair;
    int depth, series_depth; /* pairs are two deeper than their series */
    bool in_string, is_escaped, follows_pair;
} answer;

bool wy_fail_single_instant(const wy_power_log *log, GError **error)
{
    return wy_fail(error,
                   "%s holds a single instant, and a trace needs many; ask Prometheus for a range, as in "
                   "/api/v1/query_range?query=DCGM_FI_DEV_POWER_USAGE&start=...&end=...&step=15s, with the step at "
                   "which it scrapes, and save the JSON",
                   log->name);
}

static json_t *parse(const answer *in, const GString *text, GError **error)
{
    json_error_t cause;
    size_t mark = strspn(text->str, " \t\r\n");
    mark += g_str_has_prefix(text->str + mark, "\uFEFF") ? 3 : 0;
    g_autofree char *valid = g_utf8_make_valid(text->str + mark, (gssize)(text->len - mark));
    json_t *json = json_loads(valid, 0, &cause);
    return json ? json
                : wy_fail(error,
                          "%s is cut short or is not JSON (%s); save the answer to a Prometheus range query again",
                          in->log->name, wy_excerpt_of(cause.text).text);
}

/* Moves past `sign` and the blanks around it. */
static bool take_sign(char **at, char sign)
{
    while (g_ascii_isspace(**at))
        ++*at;
    return **at == sign && ++*at;
}

static bool take_number(char **at, double *value)
{
    const char *start = *at;
    *value = g_ascii_strtod(start, at);
    return *at != start;
}

static void take_pair(answer *in)
{
    char *at = in->pair->str;
    double time_s, power_w;
    if (take_sign(&at, '[') && take_number(&at, &time_s) && fabs(time_s) < LATEST_S && take_sign(&at, ',') &&
        take_sign(&at, '"') && take_number(&at, &power_w) && take_sign(&at, '"') && take_sign(&at, ']'))
        g_array_append_vals(in->pairs, &(reading){llround(time_s * WY_MICROSECONDS_PER_SECOND), power_w}, 1);
    else
        in->has_bad_pair = true;
    g_string_truncate(in->pair, 0);
    in->follows_pair = true;
}

static bool add_series(answer *in, json_t *series, GError **error)
{
    json_t *values = json_object_get(series, "values");
    wy_kept_series *kept = NULL;
    double unit_w;
    if (!values && json_object_get(series, "value"))
        return wy_fail_single_instant(in->log, error);
    if (values && !wy_metrics_place(in->metrics, json_object_get(series, "metric"), &kept, &unit_w, error))
        return false;
    if (kept && (in->has_bad_pair || !json_is_array(values) || json_array_size(values)))
        return wy_fail(
            error, "%s: a value is not a pair such as [1700000000.5, \"72.3\"]; save the answer as Prometheus gives it",
            in->log->name);
    for (guint i = 0; kept && i < in->pairs->len; i++) {
        reading pair = g_array_index(in->pairs, reading, i);
        if (!wy_kept_add(in->kept, kept, pair.time_us, pair.value * unit_w, error))
            return false;
    }
    return true;
}

/* A 0 stands for it in the envelope. */
static bool take_series(answer *in, GError **error)
{
    json_auto_t *series = parse(in, in->series, error);
    if (!series || !add_series(in, series, error))
        return false;
    g_string_append_c(in->envelope, '0');
    g_string_truncate(in->series, 0);
    g_array_set_size(in->pairs, 0);
    in->has_bad_pair = false;
    return true;
}

static bool check_answer(const answer *in, json_t *root, GError **error)
{
    const char *complaint = json_string_value(json_object_get(root, "error"));
    const char *type = json_string_value(json_object_get(json_object_get(root, "data"), "resultType"));
    if (complaint)
        return wy_fail(error, "%s: Prometheus answered with an error (%s); mend the query", in->log->name,
                       wy_excerpt_of(complaint).text);
    if (!type)
        return wy_fail(
            error,
            "%s is JSON, but has no data.resultType; save the answer to a Prometheus range query, or give a table",
            in->log->name);
    json_t *warnings = json_object_get(root, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *text = json_string_value(json_array_get(warnings, i));
        wy_power_log_warn(in->log, "Prometheus warned \"%s\", so GPUs or readings may be missing",
                          wy_excerpt_of(text ? text : "").text);
    }
    return g_str_equal(type, "matrix") || wy_fail_single_instant(in->log, error);
}

static bool take_envelope(answer *in, GError **error)
{
    json_auto_t *root = parse(in, in->envelope, error);
    g_string_truncate(in->envelope, 0);
    for (size_t i = 0; i < json_array_size(root); i++)
        if (!json_is_integer(json_array_get(root, i)) && !check_answer(in, json_array_get(root, i), error))
            return false;
    return root && (json_is_array(root) || check_answer(in, root, error));
}

static void keep_character(answer *in, char character)
{
    if (in->depth >= in->series_depth + 2) {
        g_string_append_c(in->pair, character);
        return;
    }
    if (in->follows_pair && (character == ',' || g_ascii_isspace(character)))
        return;
    in->follows_pair = false;
    g_string_append_c(in->depth >= in->series_depth ? in->series : in->envelope, character);
}

static bool take_text(answer *in, const char *text, size_t length, GError **error)
{
    for (const char *at = text; at < text + length; at++) {
        bool is_syntax = !in->in_string;
        in->in_string ^= *at == '"' && !in->is_escaped;
        in->is_escaped = in->in_string && *at == '\\' && !in->is_escaped;
        in->depth += is_syntax && (*at == '{' || *at == '[');
        keep_character(in, *at);
        int closed = is_syntax && (*at == '}' || *at == ']') && in->depth ? in->depth-- : 0;
        if (closed == in->series_depth + 2)
            take_pair(in);
        if ((closed == in->series_depth && !take_series(in, error)) || (closed == 1 && !take_envelope(in, error)))
            return false;
    }
    if (in->pairs->len > MOST_PAIRS)
        return wy_fail(error, "%s: a series has more than %d readings; ask for a shorter range", in->log->name,
                       MOST_PAIRS);
    if (in->envelope->len + in->series->len + in->pair->len > MOST_PARSED_BYTES)
        return wy_fail(error,
                       "%s has more than %d MiB beside its series; save the answer to a Prometheus range query, "
                       "without indentation",
                       in->log->name, MOST_PARSED_BYTES >> 20);
    return true;
}

static int series_depth(const char *head)
{
    if (head[strspn(head, " \t\r\n")] != '[')
        return 4;
    return strstr(head, "\"metric\"") && !strstr(head, "\"result\"") ? 2 : 5;
}

bool wy_read_prometheus(wy_kept *kept, const wy_input *input, const char *head, GError **error)
{
    g_autoptr(wy_metrics) metrics = wy_metrics_new(kept, &input->select);
    g_autoptr(GString) envelope = g_string_new(NULL), series = g_string_new(NULL), pair = g_string_new(NULL);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(reading));
    answer in = {kept, wy_kept_log(kept), metrics, envelope, series, pair, pairs, .series_depth = series_depth(head)};
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    in.log->format = WY_PROMETHEUS;
    in.log->uses = WY_USES_POWER | WY_USES_DEVICE;
    for (gssize count; (count = wy_bytes_read(input->opened, block, BLOCK_BYTES, error));)
        if (count < 0 || !take_text(&in, block, (size_t)count, error))
            return false;
    if (strspn(envelope->str, " \t\r\n") < envelope->len && !take_envelope(&in, error))
        return false;
    return wy_metrics_check(metrics, error);
}
