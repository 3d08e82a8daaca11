/* The `curve` of a stream, and the traces that come of it. */
#include <inttypes.h>
#include <string.h>

#include "core/builtin.h"
#include "core/keys/idle.h"
#include "core/names.h"
#include "readers/file_keys.h"
#include "sim/scenario/serving/parts.h"
#include "sim/scenario/traces/set.h"
#include "workloads/requests/instance.h"

typedef struct {
    const wy_yaml *node;
    double rate_per_s;
    const char *trace;
    double values[WY_QUANTITIES];
} point_keys;

typedef struct wy_curve_keys {
    const wy_yaml *node;
    wy_file_keys source;
    wy_items points;
    int64_t gpus;
    double gpu_tdp_w, cpu_w;
    wy_boundary boundary;
} curve_keys;

static const char *const builtin_curves[] = {"llama3_70b_code", "llama3_70b_conversation", NULL};

#define QUANTITY(key, index) \
    .name = #key, .offset = offsetof(point_keys, values[index]), .type = WY_KEY_NUMBER, .max = WY_MOST_CURVE_VALUE

static const wy_section point_section = {
    sizeof(point_keys),
    (const wy_key[]){
        {WY_KEY(point_keys, rate_per_s, NUMBER), "The requests a second that one instance is given.",
         .max = WY_MOST_CURVE_VALUE, .required = true},
        {WY_KEY(point_keys, trace, TEXT), "A recording of the instance at that rate, in place of mean_w and peak_w."},
        {QUANTITY(mean_w, WY_MEAN_W), .help = "Its mean power.", .unit = "W"},
        {QUANTITY(peak_w, WY_PEAK_W), .help = "Its highest reading. Without any, the power is flat.", .unit = "W"},
        {QUANTITY(latency_s, WY_LATENCY_S), .help = "The mean time to a whole answer.", .unit = "s"},
        {QUANTITY(p90_latency_s, WY_P90_LATENCY_S), .help = "The 90th percentile of that time.", .unit = "s"},
        {QUANTITY(first_token_s, WY_FIRST_TOKEN_S), .help = "The mean time to the first token.", .unit = "s"},
        {QUANTITY(tokens_per_s, WY_TOKENS_PER_S), .help = "Output tokens a second."},
        {QUANTITY(completed_per_s, WY_COMPLETED_PER_S), .help = "The requests a second that it completed."},
        {0},
    }};

const wy_section wy_curve_section = {
    sizeof(curve_keys),
    (const wy_key[]){
        {WY_OWN_FILE_KEY(curve_keys, source), "A built-in curve, or a table whose columns are the keys of a point.",
         .choices = builtin_curves, .drops = (const char *const[]){"points", NULL}},
        {WY_INCLUDE_FILE_KEYS(curve_keys, source, "where")},
        {WY_KEY(curve_keys, points, SECTION),
         "The curve written out. Beside a file, each quantity here replaces its own.", WY_LIST_OF,
         .section = &point_section, .drops = (const char *const[]){"file", NULL}},
        {WY_KEY(curve_keys, gpus, INTEGER),
         "The GPUs of one instance; by default those of its traces, 4 for a built-in curve, or else one node's.",
         .min = 1, .max = 1e6},
        {WY_KEY(curve_keys, gpu_tdp_w, NUMBER), "The TDP of the GPUs that mean_w was measured on.", .unit = "W",
         .min = 1, .max = 1e7},
        {WY_KEY(curve_keys, cpu_w, NUMBER),
         "The steady part of an instance's power that is not its GPUs', which a cap or floor needs.", .unit = "W",
         .max = 1e7},
        {WY_KEY(curve_keys, boundary, CHOICE), "What mean_w includes.", .choices = wy_boundary_names,
         .fallback = "gpu+cpu"},
        {0},
    },
    "file", "points"};

/* The node that the built-in curves were measured on. Its CPUs are taken to draw what they do in fine-tuning. */
enum { BUILTIN_GPUS = 4, BUILTIN_TDP_W = 700, BUILTIN_CPU_W = 265 };

static bool add_points(wy_curve *curve, wy_items points, GError **error)
{
    for (size_t i = 0; i < points.count; i++) {
        const point_keys *stated = wy_item(points, const point_keys *, i);
        wy_curve_point point = {stated->rate_per_s, .trace = stated->trace};
        memcpy(point.values, stated->values, sizeof point.values);
        if (!wy_curve_add(curve, &point, error))
            return wy_fail_under(error, stated->node);
    }
    return true;
}

static bool add_file(const wy_site *site, wy_stream *stream, const curve_keys *stated, GError **error)
{
    const char *file = stated->source.file;
    g_autofree char *lead = g_strdup_printf("serving.streams.%s.curve.", stream->name);
    wy_input input = {file, wy_builtin_text("curves", file, ".csv"),
                      .select = {stated->source.sheet, stated->source.where, lead}};
    g_autofree char *name = g_path_get_basename(file);
    if (!input.text && wy_name_is_valid(name) && !g_file_test(file, G_FILE_TEST_EXISTS)) {
        g_autofree char *known = g_strjoinv(", ", (char **)builtin_curves);
        return wy_fail_at(error, stated->node, "\"%s\" is neither a file nor a built-in curve; those are %s", name,
                          known);
    }
    g_autoptr(wy_curve) read = wy_curve_new();
    g_autofree char *sha256 = wy_curve_read(read, &input, error);
    if (!sha256)
        return false;
    wy_curve_inherit(stream->curve, read);
    g_autofree char *role = g_strdup_printf("serving.streams.%s.curve", stream->name);
    wy_result_add_source(site->notes, (wy_source){role, file, sha256, input.text ? "built-in" : "user"});
    return true;
}

static bool has_builtin_power(const curve_keys *stated)
{
    for (size_t i = 0; i < stated->points.count; i++) {
        const point_keys *point = wy_item(stated->points, const point_keys *, i);
        if (point->trace || !isnan(point->values[WY_MEAN_W]))
            return false;
    }
    return stated->source.file && wy_builtin_text("curves", stated->source.file, ".csv");
}

/* The built-in curves are of the published runs, which a trace library may hold. */
static void take_measured_runs(const wy_site *site, const char *builtin, wy_curve *curve)
{
    const wy_line *power = &curve->lines[WY_MEAN_W];
    size_t lacking = 0;
    for (size_t i = 0; i < power->count; i++) {
        g_autofree char *name =
            g_strdup_printf("llama3_70b_online_rate%s_%.0frps", strrchr(builtin, '_'), power->rates[i]);
        if (wy_site_library_has(site, name))
            curve->traces[i] = g_steal_pointer(&name);
        else
            lacking++;
    }
    if (lacking)
        wy_result_mention(site->notes,
                          "the trace library lacks %zu of the %zu rates of %s, so modeled traces are used there",
                          lacking, power->count, builtin);
}

/* Gives a point its recording's mean. All recordings of a curve are of one instance, and so settle its size. */
static bool read_recording(wy_site *site, const curve_keys *stated, wy_stream *stream, size_t point, GError **error)
{
    const wy_trace *recording = wy_site_find_trace(site, stream->curve->traces[point], error);
    if (!recording)
        return wy_fail_under(error, stated->node);
    int64_t gpus = wy_trace_gpus_on(recording, &site->fleet.pools[stream->pool].hardware);
    if (stream->instance_gpus != WY_UNSET && stream->instance_gpus != gpus)
        return wy_fail_at(error, stated->node,
                          "trace %s is of %" PRId64 " GPUs, but an instance of stream %s has %" PRId64
                          "; give traces of one whole instance",
                          recording->name, gpus, stream->name, stream->instance_gpus);
    stream->instance_gpus = gpus;
    stream->curve->lines[WY_MEAN_W].values[point] =
        wy_trace_range(recording, recording->power_w, recording->loop_from, recording->loop_to).mean;
    return true;
}

bool wy_site_read_curve(wy_site *site, size_t index, GError **error)
{
    const curve_keys *stated = wy_stream_keys_at(site, index)->curve;
    wy_stream *stream = &site->serving->streams[index];
    stream->curve = wy_curve_new();
    if (!add_points(stream->curve, stated->points, error) ||
        (stated->source.file
             ? !add_file(site, stream, stated, error)
             : !wy_keys_refuse(stated->node, (const char *[]){"sheet", "where", NULL}, "the curve has no file", error)))
        return false;
    const wy_line *power = &stream->curve->lines[WY_MEAN_W];
    if (!power->count)
        return wy_fail_at(error, stated->node,
                          "the curve of stream %s has no power; give some rate a mean_w or a trace", stream->name);

    if (site->settings->trace_library && stated->source.file && has_builtin_power(stated))
        take_measured_runs(site, stated->source.file, stream->curve);
    stream->instance_gpus = stated->gpus;
    for (size_t i = 0; i < power->count; i++)
        if (stream->curve->traces[i] && !read_recording(site, stated, stream, i, error))
            return false;
    if (stream->instance_gpus == WY_UNSET)
        stream->instance_gpus = has_builtin_power(stated) ? BUILTIN_GPUS : stream->node_gpus;
    return true;
}

static wy_trace *point_trace(wy_site *site, const curve_keys *stated, const wy_stream *stream, size_t point,
                             GError **error)
{
    const wy_line *means = &stream->curve->lines[WY_MEAN_W], *peaks = &stream->curve->lines[WY_PEAK_W];
    double rate = means->rates[point], mean_w = means->values[point];
    g_autofree char *name = g_strdup_printf("%s_at_%g", stream->name, rate);
    if (stream->curve->traces[point])
        return wy_instance_recorded(name, wy_site_find_trace(site, stream->curve->traces[point], NULL), error);

    double peak_w = peaks->count ? wy_line_at(peaks, rate) : mean_w;
    wy_trace *trace = wy_instance_modeled(name, stated->source.file ? stated->source.file : name, mean_w,
                                          CLAMP(peak_w, mean_w, 2 * mean_w), error);
    if (!trace)
        return NULL;
    trace->boundary = stated->boundary;
    trace->gpus = (int)stream->instance_gpus;
    trace->nodes = (int)wy_steps(stream->instance_gpus, stream->node_gpus);
    trace->gpu_tdp_w = isnan(stated->gpu_tdp_w) && has_builtin_power(stated) ? BUILTIN_TDP_W : stated->gpu_tdp_w;
    return trace;
}

wy_trace *wy_site_instance_trace(wy_site *site, size_t index, size_t point, GError **error)
{
    const curve_keys *stated = wy_stream_keys_at(site, index)->curve;
    const wy_stream *stream = &site->serving->streams[index];
    wy_trace *trace = point_trace(site, stated, stream, point, error);
    if (!trace)
        return NULL;
    g_free(trace->workload);
    trace->workload = g_strconcat("serving_", stream->name, NULL);
    trace->keeps_pace = true;
    trace->rest_w = isnan(stated->cpu_w) && has_builtin_power(stated) ? BUILTIN_CPU_W : stated->cpu_w;
    return trace;
}

/* The point of the highest peak within the limit counts as well, so that the ceiling holds for any demand. */
static void mark_points(const wy_serving *serving, const wy_stream *stream, bool *is_used)
{
    for (size_t i = 0; i < serving->span_count; i++) {
        wy_stream_state state = wy_stream_at(stream, serving->edges[i]);
        wy_instance_split split = wy_stream_split(stream, state);
        is_used[split.lower] |= state.instances > split.upper_instances;
        is_used[split.lower + 1] |= split.upper_instances > 0;
    }
    const wy_line *means = &stream->curve->lines[WY_MEAN_W], *peaks = &stream->curve->lines[WY_PEAK_W];
    size_t highest = 0;
    double highest_w = 0;
    for (size_t i = 0; i < means->count && (!i || means->rates[i - 1] < stream->limit_per_s); i++) {
        double peak_w = fmax(means->values[i], wy_line_at(peaks, means->rates[i]));
        highest = peak_w > highest_w ? i : highest;
        highest_w = MAX(highest_w, peak_w);
    }
    is_used[highest] = true;
}

bool wy_site_add_instance_traces(wy_site *site, size_t index, GError **error)
{
    wy_stream *stream = &site->serving->streams[index];
    bool is_used[WY_MOST_CURVE_POINTS + 1] = {0};
    mark_points(site->serving, stream, is_used);
    for (size_t i = 0; i < WY_MOST_CURVE_POINTS; i++) {
        if (!is_used[i])
            continue;
        wy_trace *trace = wy_site_instance_trace(site, index, i, error);
        if (!trace)
            return false;
        stream->traces[i] = wy_site_add_trace(site, trace, stream->pool);
    }
    return true;
}
