/* Reads the JSON that Prometheus answers a range query with:
 *     {"status": "success", "data": {"resultType": "matrix", "result": [{"metric": {...}, "values": [[t, "v"], ...]}]}}
 * A tree of the whole answer would be ten times its size, so each series is parsed on its own, less its pairs, which
 * are read as they pass. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "core/stairs.h"
#include "readers/excerpt.h"
#include "workloads/traces/formats/formats.h"

#define MEAN_METRIC "DCGM_FI_DEV_POWER_USAGE"
#define INSTANT_METRIC MEAN_METRIC "_INSTANT"
#define LATEST_S 1e11
enum { SERIES_DEPTH = 4, PAIR_DEPTH = 6, BLOCK_BYTES = 1 << 16 };
/* Jansson gets all but the readings, and can take 80 times the size of its text. */
enum { MOST_PARSED_BYTES = 2 << 20, MOST_PAIRS = 4000000 };

typedef struct {
    int64_t time_us;
    double power_w;
} reading;

/* A GPU gets a new series whenever a label such as its pod changes, and they come in no order of time. So its readings
 * are kept until the end. */
typedef struct {
    char *name, *host;
    bool is_one_chip;
    reading *readings;
    size_t count, capacity;
} gpu;

typedef struct {
    wy_power_log *log;
    GPtrArray *gpus;
    GHashTable *by_name;
    bool has_instants;
    GString *envelope, *series, *pair; /* the text outside all series, of the one at hand, and of its pair at hand */
    GArray *pairs;                     /* of reading: those of that series so far */
    bool has_bad_pair;
    int depth;
    bool in_string, is_escaped, follows_pair;
} answer;

static void free_gpu(void *item)
{
    gpu *own = item;
    g_free(own->name);
    g_free(own->host);
    g_free(own->readings);
    g_free(own);
}

static const char *first_label(json_t *labels, const char *one, const char *other)
{
    const char *text = json_string_value(json_object_get(labels, one));
    return text ? text : json_string_value(json_object_get(labels, other));
}

/* A series without the labels of a GPU is a sum, such as that of a host. */
static gpu *gpu_of(answer *in, json_t *labels)
{
    const char *host = first_label(labels, "Hostname", "hostname"), *id = first_label(labels, "UUID", "gpu");
    host = host ? host : first_label(labels, "node", "instance");
    char *all = id ? NULL : json_dumps(labels, JSON_SORT_KEYS | JSON_ENCODE_ANY);
    g_autofree char *name = id ? g_strconcat(host ? host : "", host ? " " : "", id, NULL) : g_strdup(all ? all : "");
    free(all);
    gpu *found = g_hash_table_lookup(in->by_name, name);
    if (!found) {
        found = g_new(gpu, 1);
        *found = (gpu){g_steal_pointer(&name), g_strdup(host), id != NULL};
        g_ptr_array_add(in->gpus, found);
        g_hash_table_insert(in->by_name, found->name, found);
    }
    return found;
}

/* A function or a sum drops the metric's name. Instant readings take the place of means. */
static bool is_wanted(answer *in, const char *metric)
{
    const char *const *stated = in->log->spec->power;
    if (stated && metric)
        return g_strv_contains(stated, metric);
    if (!g_strcmp0(metric, INSTANT_METRIC)) {
        if (!in->has_instants) {
            g_hash_table_remove_all(in->by_name);
            g_ptr_array_set_size(in->gpus, 0);
        }
        return in->has_instants = true;
    }
    return !in->has_instants && (!metric || g_str_equal(metric, MEAN_METRIC));
}

static json_t *parse(const answer *in, const GString *text, GError **error)
{
    json_error_t cause;
    size_t mark = g_str_has_prefix(text->str, "\uFEFF") ? 3 : 0;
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
    json_t *labels = json_object_get(series, "metric"), *values = json_object_get(series, "values");
    const char *metric = json_string_value(json_object_get(labels, "__name__"));
    if (!values || !is_wanted(in, metric))
        return true;
    if (metric && !in->log->columns)
        in->log->columns = g_strdup(wy_excerpt_of(metric).text);
    gpu *own = gpu_of(in, labels);
    if (in->has_bad_pair || !json_is_array(values) || json_array_size(values))
        return wy_fail(error,
                       "%s: a value of \"%s\" is not a pair such as [1700000000.5, \"72.3\"]; save the answer as "
                       "Prometheus gives it",
                       in->log->name, wy_excerpt_of(own->name).text);
    if (!wy_reserve(&own->readings, &own->capacity, own->count + in->pairs->len))
        return wy_fail_system(error, "%s: not enough memory for its readings", in->log->name);
    for (guint i = 0; i < in->pairs->len; i++)
        own->readings[own->count++] = g_array_index(in->pairs, reading, i);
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

static void keep_character(answer *in, char character)
{
    if (in->depth >= PAIR_DEPTH) {
        g_string_append_c(in->pair, character);
        return;
    }
    if (in->follows_pair && (character == ',' || g_ascii_isspace(character)))
        return;
    in->follows_pair = false;
    g_string_append_c(in->depth >= SERIES_DEPTH ? in->series : in->envelope, character);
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
        if (closed == PAIR_DEPTH)
            take_pair(in);
        if (closed == SERIES_DEPTH && !take_series(in, error))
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

static bool check_envelope(const answer *in, GError **error)
{
    json_auto_t *root = parse(in, in->envelope, error);
    if (!root)
        return false;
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
    if (!g_str_equal(type, "matrix"))
        return wy_fail_single_instant(in->log, error);
    if (!in->gpus->len)
        return wy_fail(error, "%s holds no series of %s; check the query and its range, or name another metric with %s",
                       in->log->name, in->log->spec->power ? *in->log->spec->power : MEAN_METRIC,
                       wy_setting(in->log->spec->lead, "power").text);
    return true;
}

static bool put_gpu(wy_power_log *log, gpu *own, GError **error)
{
    int device = wy_power_log_add_device(log, (wy_device){own->name, own->host, WY_GPU_PART, own->is_one_chip}, error);
    if (device < 0)
        return wy_fail_within(error, "%s: ", log->name);
    if (own->count)
        qsort(own->readings, own->count, sizeof *own->readings, wy_by_leading_time);
    for (const reading *at = own->readings; at && at < own->readings + own->count; at++)
        if (!wy_power_log_put(log, device, at->time_us, at->power_w, 0, error))
            return wy_fail_within(error, "%s: the time %.3f ", log->name,
                                  (double)at->time_us / WY_MICROSECONDS_PER_SECOND);
    return true;
}

bool wy_power_log_read_prometheus(wy_power_log *log, wy_bytes *bytes, GError **error)
{
    g_autoptr(GPtrArray) gpus = g_ptr_array_new_with_free_func(free_gpu);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) envelope = g_string_new(NULL), series = g_string_new(NULL), pair = g_string_new(NULL);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(reading));
    answer in = {log, gpus, by_name, .envelope = envelope, .series = series, .pair = pair, .pairs = pairs};
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    log->format = WY_PROMETHEUS;
    for (gssize count; (count = wy_bytes_read(bytes, block, BLOCK_BYTES, error));)
        if (count < 0 || !take_text(&in, block, (size_t)count, error))
            return false;
    if (!check_envelope(&in, error))
        return false;
    if (in.has_instants || !log->columns) {
        g_free(log->columns);
        log->columns = g_strdup(in.has_instants ? INSTANT_METRIC : "the query's result, as watts");
    }
    log->holds_means = g_str_equal(log->columns, MEAN_METRIC);
    for (guint i = 0; i < gpus->len; i++)
        if (!put_gpu(log, gpus->pdata[i], error))
            return false;
    return true;
}
