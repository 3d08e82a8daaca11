#include <math.h>
#include <string.h>

#include "core/format_number.h"
#include "core/h5.h"
#include "core/names.h"
#include "workloads/traces/library/library.h"

struct wy_library {
    char *path;
    json_t *index;
    GArray *entries;
};

/* False if the record makes no sense. */
static bool read_record(json_t *record, wy_library_entry *entry)
{
    *entry = (wy_library_entry){{.gpu_tdp_w = NAN, .rate_per_s = NAN}, "", "", .record = record};
    wy_trace *about = &entry->about;
    const char *origin, *boundary;
    json_int_t length, from, to;
    if (json_unpack(record, "{ss ss ss ss ss si si s?F s?F sI s[II] sF sF s?s s?s}", "name", &about->name, "workload",
                    &about->workload, "source", &about->source, "origin", &origin, "boundary", &boundary, "nodes",
                    &about->nodes, "gpus", &about->gpus, "gpu_tdp_w", &about->gpu_tdp_w, "rate_per_s",
                    &about->rate_per_s, "ticks", &length, "loop_ticks", &from, &to, "energy_j", &entry->energy_j,
                    "peak_w", &entry->peak_w, "group", &entry->group, "kind", &entry->kind))
        return false;
    int origin_index = wy_name_index(wy_origin_names, origin);
    about->origin = (wy_origin)origin_index;
    about->boundary = (wy_boundary)wy_name_index(wy_boundary_names, boundary);
    about->length = length;
    about->loop_from = from;
    about->loop_to = to;
    return wy_name_is_valid(about->name) && wy_name_is_valid(about->workload) && origin_index >= 0 &&
           about->boundary != WY_BOUNDARY_UNSTATED && about->nodes >= 1 && about->gpus >= 0 &&
           !(about->gpu_tdp_w <= 0) && from >= 0 && from < to && to <= length && length <= WY_LONGEST_TRACE;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const wy_library_entry *)a)->about.name, ((const wy_library_entry *)b)->about.name);
}

static bool read_index(wy_library *library)
{
    json_t *records = json_object_get(library->index, "traces");
    g_array_set_size(library->entries, (guint)json_array_size(records));
    for (guint i = 0; i < library->entries->len; i++)
        if (!read_record(json_array_get(records, i), &g_array_index(library->entries, wy_library_entry, i)))
            return false;
    g_array_sort(library->entries, by_name);
    return json_is_array(records);
}

wy_library *wy_library_open(const char *path, GError **error)
{
    g_autoptr(wy_h5) file = wy_h5_open(path, error);
    if (!file)
        return NULL;
    if (!wy_h5_has_attribute(file, "/", WY_LIBRARY_FORMAT_ATTRIBUTE) && wy_h5_require(file, true))
        return wy_fail(error, "%s: this HDF5 file is not a trace library; name one that `wattyear trace import` wrote",
                       path);
    int64_t format = wy_h5_integer(file, "/", WY_LIBRARY_FORMAT_ATTRIBUTE);
    if (!wy_format_is_known("trace library", (double)format, WY_LIBRARY_FORMAT, error))
        return wy_fail_within(error, "%s: ", path);

    g_autofree char *text = wy_h5_document(file, WY_LIBRARY_INDEX);
    g_autoptr(wy_library) library = g_new(wy_library, 1);
    *library = (wy_library){g_strdup(path), text ? json_loads(text, 0, NULL) : NULL,
                            g_array_new(FALSE, FALSE, sizeof(wy_library_entry))};
    wy_h5_require(file, read_index(library));
    return wy_h5_close(file, error) ? g_steal_pointer(&library) : NULL;
}

void wy_library_free(wy_library *library)
{
    if (!library)
        return;
    g_array_unref(library->entries);
    json_decref(library->index);
    g_free(library->path);
    g_free(library);
}

size_t wy_library_count(const wy_library *library)
{
    return library->entries->len;
}

const wy_library_entry *wy_library_at(const wy_library *library, size_t index)
{
    return &g_array_index(library->entries, wy_library_entry, index);
}

GArray *wy_library_find(const wy_library *library, const char *name)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < wy_library_count(library); i++) {
        const wy_library_entry *entry = wy_library_at(library, i);
        if (g_str_equal(name, entry->about.name))
            return g_array_append_val(g_array_set_size(found, 0), i);
        if (g_str_has_prefix(name, entry->about.workload) && g_str_has_prefix(entry->about.name, name) &&
            entry->about.name[strlen(name)] == '_')
            g_array_append_val(found, i);
    }
    return found;
}

void wy_library_add_defects(const wy_library_entry *entry, int64_t defects[WY_DEFECT_KINDS])
{
    for (int kind = 0; kind < WY_DEFECT_KINDS; kind++) {
        int64_t count =
            json_integer_value(json_object_get(json_object_get(entry->record, "dirty"), wy_defect_names[kind]));
        defects[kind] += CLAMP(count, 0, WY_MOST_INPUT_BYTES);
    }
}

const char *wy_library_warning(const wy_library_entry *entry, size_t index)
{
    return json_string_value(json_array_get(json_object_get(entry->record, "remarks"), index));
}

/* Returns the array's checksum. */
static int64_t read_samples(wy_h5 *file, const wy_trace *trace, const char *name, float *samples)
{
    g_autofree char *path = g_strjoin("/", WY_LIBRARY_TRACES, trace->name, name, NULL);
    g_autofree double *values = wy_h5_numbers(file, path, (size_t)trace->length);
    wy_tick tick = 0;
    for (; values && tick < trace->length && values[tick] >= 0 && values[tick] <= WY_MOST_TRACE_W; tick++)
        samples[tick] = (float)values[tick];
    wy_h5_require(file, tick == trace->length);
    return wy_h5_integer(file, path, "checksum");
}

wy_trace *wy_library_read(const wy_library *library, size_t index, GError **error)
{
    const wy_library_entry *entry = wy_library_at(library, index);
    const wy_trace *about = &entry->about;
    bool has_gpu_part = json_is_true(json_object_get(entry->record, "has_gpu_power"));
    g_autoptr(wy_trace) trace = wy_trace_new(about->name, about->source, about->length, has_gpu_part, error);
    g_autoptr(wy_h5) file = trace ? wy_h5_open(library->path, error) : NULL;
    if (!file)
        return NULL;
    wy_trace blank = *trace;
    *trace = *about;
    trace->name = blank.name;
    trace->source = blank.source;
    trace->power_w = blank.power_w;
    trace->gpu_w = blank.gpu_w;
    trace->workload = g_strdup(about->workload);
    g_free(blank.workload);

    /* The index has the checksum too, which shows if the file has been replaced since that was read. */
    int64_t checksum = read_samples(file, trace, WY_LIBRARY_POWER, trace->power_w);
    wy_h5_require(file, checksum == json_integer_value(json_object_get(entry->record, "checksum")));
    if (has_gpu_part)
        read_samples(file, trace, WY_LIBRARY_GPU_POWER, trace->gpu_w);
    return wy_h5_close(file, error) ? g_steal_pointer(&trace) : NULL;
}
