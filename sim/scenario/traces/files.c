#include "sim/scenario/traces/files.h"

#include <inttypes.h>

#include "core/units.h"
#include "sim/scenario/traces/pretraining_keys.h"
#include "workloads/traces/warnings.h"

#define SHORTEST_S 1e-6

struct wy_trace_keys {
    const wy_yaml *node;
    wy_items file;
    const wy_pretraining_keys *pretraining;
    int64_t nodes, gpus;
    wy_file_keys source;
    wy_items power, gpu_power, device;
    int unit;
    const char *interval, *max_gap;
    wy_boundary boundary;
    wy_origin origin;
    double gpu_tdp_w;
    wy_items loop;
};

static const wy_key keys[] = {
    {WY_KEY(wy_trace_keys, file, PATH),
     "A table, or a log of nvidia-smi, dcgmi dmon, WattAMeter, Prometheus, Weights & Biases or MLPerf. Several are the "
     "nodes of one job, summed "
     "over the span that they share.",
     WY_LIST_OF, .alternative = 2},
    {WY_KEY(wy_trace_keys, pretraining, SECTION),
     "In place of files: a modeled start-up, then steps that compute and exchange.", .section = &wy_pretraining_section,
     .alternative = 2},
    {WY_KEY(wy_trace_keys, nodes, INTEGER), "The nodes that the job ran on; by default, one for each file or host.",
     .min = 1, .max = WY_MOST_NODES},
    {WY_KEY(wy_trace_keys, gpus, INTEGER),
     "Its GPUs on all those nodes together; by default, those that the files show, or else as many as so many nodes of "
     "the pool have.",
     .min = 1, .max = 1e9},
    {WY_INCLUDE_FILE_KEYS(wy_trace_keys, source, "time", "time_unit", "timezone", "date_order")},
    {WY_KEY(wy_trace_keys, interval, TEXT),
     "The time between a device's readings, such as 50ms or 2s, for a file without times.",
     .alternative = WY_INSTEAD_OF_TIME},
    {WY_KEY(wy_trace_keys, power, TEXT),
     "The column or metric of the whole job's power, or several that add up to it; a name may hold * and ?.",
     WY_LIST_OF},
    {WY_KEY(wy_trace_keys, gpu_power, TEXT), "Likewise for the GPUs' part of it, which the GPU duty factor needs.",
     WY_LIST_OF},
    {WY_KEY(wy_trace_keys, device, TEXT),
     "The columns or labels that tell whose row it is, where each device has rows of its own; or none.", WY_LIST_OF},
    {WY_KEY(wy_trace_keys, unit, CHOICE),
     "Of the readings; by default, what the header, the cells or the metric's name say.",
     .choices = wy_power_unit_names},
    {WY_KEY(wy_trace_keys, max_gap, TEXT),
     "How long a reading may hold, such as 5min; by default, 10 s or ten median gaps, whichever is longer, and six "
     "times that for MLPerf and Weights & Biases."},
    {WY_KEY(wy_trace_keys, boundary, CHOICE),
     "What the power includes; by default, gpu if the files show only GPUs, wall for MLPerf's, and otherwise gpu+cpu.",
     .choices = wy_boundary_names},
    {WY_KEY(wy_trace_keys, origin, CHOICE), "Where the readings came from; by default, measured.",
     .choices = wy_origin_names},
    {WY_KEY(wy_trace_keys, gpu_tdp_w, NUMBER),
     "The TDP of the GPUs that it was taken on, for their duty factor or if a pool's differs.", .unit = "W", .min = 1,
     .max = 1e7},
    {WY_KEY(wy_trace_keys, loop, NUMBER),
     "[from_s, to_s]: the steady part, which a longer job repeats after playing the trace once. By default, all of it.",
     WY_LIST_OF, .unit = "s"},
    {0},
};

const wy_section wy_trace_section = {sizeof(wy_trace_keys), keys, "file"};

/* These are no durations of the clock, because loggers also sample faster than its tick. */
static bool read_seconds(const wy_trace_keys *stated, const char *key, const char *text, double *seconds,
                         GError **error)
{
    *seconds = text ? wy_seconds_parse(text) : 0;
    if (!text || (*seconds >= SHORTEST_S && *seconds <= wy_seconds(WY_LONGEST_TRACE)))
        return true;
    return wy_fail_at(error, wy_keys_place(stated->node, key),
                      "%s is \"%s\"; give a time from 1us to %s, such as 50ms, 2s or 5min", key, text,
                      wy_duration_text(WY_LONGEST_TRACE).text);
}

bool wy_trace_keys_max_gap(const wy_trace_keys *stated, double *max_gap_s, GError **error)
{
    return read_seconds(stated, "max_gap", stated->max_gap, max_gap_s, error);
}

/* The texts, ended by NULL, in a block that `memory` owns. NULL if there are none. */
static const char *const *list_of(wy_items items, GPtrArray *memory)
{
    if (!items.count)
        return NULL;
    const char **list = g_new0(const char *, items.count + 1);
    for (size_t i = 0; i < items.count; i++)
        list[i] = wy_item(items, const char *, i);
    g_ptr_array_add(memory, list);
    return list;
}

static bool check_keys(const wy_trace_keys *stated, const char *name, GError **error)
{
    if (stated->pretraining)
        return wy_fail_at(error, stated->pretraining->node,
                          "a pretraining trace needs no import; write its keys under a scenario's traces");
    if (!stated->file.count)
        return wy_fail_at(error, wy_keys_place(stated->node, "file"),
                          "trace %s has no file; name at least one, or describe it under pretraining", name);
    if (stated->gpus != WY_UNSET && stated->gpus < stated->nodes)
        return wy_fail_at(error, wy_keys_place(stated->node, "gpus"),
                          "trace %s has %" PRId64 " GPUs on %" PRId64
                          " nodes; gpus counts those of the whole job, so write %" PRId64,
                          name, stated->gpus, stated->nodes, stated->gpus * stated->nodes);
    return true;
}

wy_trace *wy_trace_keys_read(const wy_trace_keys *stated, const char *name, const char *lead, const wy_zone *zone,
                             wy_recording **recording, GError **error)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    wy_trace_file spec = {.name = name,
                          .lead = lead,
                          .files = list_of(stated->file, memory),
                          .nodes = (int)MAX(stated->nodes, 0),
                          .gpus = (int)MAX(stated->gpus, 0),
                          .source = wy_file_keys_within(stated->source, lead, zone),
                          .power = list_of(stated->power, memory),
                          .gpu_power = list_of(stated->gpu_power, memory),
                          .device = list_of(stated->device, memory),
                          .unit = stated->unit < 0 ? NULL : wy_power_unit_names[stated->unit],
                          .boundary = stated->boundary,
                          .loop = stated->loop.values,
                          .loop_count = stated->loop.count};
    if (!check_keys(stated, name, error) ||
        !read_seconds(stated, "interval", stated->interval, &spec.interval_s, error) ||
        !wy_trace_keys_max_gap(stated, &spec.max_gap_s, error))
        return NULL;
    g_autoptr(wy_recording) read = wy_recording_read(&spec, error);
    wy_trace *trace = read ? wy_recording_trace(read, error) : NULL;
    if (!trace)
        return NULL;
    trace->gpu_tdp_w = stated->gpu_tdp_w;
    if ((int)stated->origin >= 0)
        trace->origin = stated->origin;
    read->spec = NULL;
    *recording = g_steal_pointer(&read);
    return trace;
}

bool wy_trace_keys_pretraining(const wy_trace_keys *stated, const char *name, int64_t seed, wy_trace **trace,
                               GError **error)
{
    wy_pretraining_job job = {stated->node, stated->nodes, stated->gpus, stated->gpu_tdp_w};
    *trace = stated->pretraining ? wy_pretraining_keys_trace(stated->pretraining, job, name, seed, error) : NULL;
    return *trace || !stated->pretraining;
}

void wy_recording_note(const wy_recording *recording, const char *subject, const char *role, wy_origin origin,
                       wy_result *result)
{
    g_autofree char *defects = wy_defect_text(recording->defects);
    if (defects)
        wy_result_warn(result, "%s: %s", subject, defects);
    for (guint i = 0; i < recording->warnings->len; i++)
        wy_result_warn(result, "%s: %s", subject, (const char *)recording->warnings->pdata[i]);
    wy_result_copy_warnings(result, recording->notes, "");
    for (guint i = 0; i < recording->logs->len; i++) {
        const wy_power_log *log = wy_recording_log(recording, i);
        wy_result_add_source(result, (wy_source){role, log->name, log->sha256, wy_origin_names[origin]});
    }
}

typedef struct {
    const wy_trace_keys *stated;
    const wy_zone *zone;
} trace_request;

typedef struct {
    wy_trace *trace;
    wy_result *notes;
} noted_trace;

static void *load_trace(const void *data, size_t *bytes, GError **error)
{
    const trace_request *asked = data;
    const char *name = asked->stated->node->key;
    g_autoptr(wy_recording) recording = NULL;
    g_autofree char *lead = g_strconcat("traces.", name, ".", NULL);
    wy_trace *trace = wy_trace_keys_read(asked->stated, name, lead, asked->zone, &recording, error);
    if (!trace)
        return NULL;
    noted_trace loaded = {trace, wy_result_new()};
    g_autofree char *subject = g_strconcat("trace ", name, NULL), *role = g_strconcat("traces.", name, NULL);
    wy_recording_note(recording, subject, role, trace->origin, loaded.notes);
    wy_trace_compact(trace);
    *bytes = wy_trace_bytes(trace);
    return g_memdup2(&loaded, sizeof loaded);
}

static void free_trace(void *data)
{
    noted_trace *loaded = data;
    wy_trace_free(loaded->trace);
    wy_result_free(loaded->notes);
    g_free(loaded);
}

const wy_trace *wy_site_read_trace_file(const wy_site *site, size_t index, GError **error)
{
    const wy_trace_keys *stated = wy_item(site->settings->traces, const wy_trace_keys *, index);
    wy_trace *modeled;
    if (!wy_trace_keys_pretraining(stated, stated->node->key, site->settings->seed, &modeled, error))
        return NULL;
    if (modeled) {
        modeled->gpus = (int)MAX(stated->gpus, 0); /* or else its nodes are the pool's */
        return wy_site_keep(site, modeled, (GDestroyNotify)wy_trace_free);
    }
    g_autofree char *keys_text = wy_yaml_text(stated->node);
    const noted_trace *loaded =
        wy_cache_get(site->inputs, &(wy_loader){load_trace, free_trace}, &(trace_request){stated, site->zone}, error,
                     "trace %s %s %s", stated->node->key, wy_zone_name(site->zone), keys_text);
    if (loaded)
        wy_result_absorb(site->notes, loaded->notes);
    return loaded ? loaded->trace : NULL;
}

bool wy_site_pretraining(const wy_site *site, size_t index, wy_pretraining *shape)
{
    const wy_pretraining_keys *stated = wy_item(site->settings->traces, const wy_trace_keys *, index)->pretraining;
    if (stated) {
        *shape = stated->shape;
        shape->seed = site->settings->seed;
    }
    return stated;
}
