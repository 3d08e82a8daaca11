#include <math.h>

#include "core/h5.h"
#include "workloads/traces/library/library.h"

struct wy_library_writer {
    wy_h5 *file;
    json_t *records;
};

wy_library_writer *wy_library_create(const char *path, GError **error)
{
    wy_h5 *file = wy_h5_create(path, error);
    if (!file)
        return NULL;
    wy_h5_set_integer(file, "/", WY_LIBRARY_FORMAT_ATTRIBUTE, WY_LIBRARY_FORMAT);
    wy_h5_put_group(file, WY_LIBRARY_TRACES);
    wy_library_writer *writer = g_new(wy_library_writer, 1);
    *writer = (wy_library_writer){file, json_array()};
    return writer;
}

void wy_library_writer_free(wy_library_writer *writer)
{
    if (!writer)
        return;
    wy_h5_free(writer->file);
    json_decref(writer->records);
    g_free(writer);
}

/* A path need not be UTF-8. */
static json_t *text_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *wy_library_notes(const wy_recording *recording)
{
    json_t *files = json_array(), *defects = json_object(), *warnings = json_array();
    for (guint i = 0; i < recording->logs->len; i++) {
        const wy_power_log *log = wy_recording_log(recording, i);
        json_array_append_new(files,
                              json_pack("{so ss ss sb}", "name", text_json(log->name), "sha256", log->sha256, "format",
                                        wy_power_log_format_names[log->format], "one_second_means", log->holds_means));
    }
    for (int kind = 0; kind < WY_DEFECT_KINDS; kind++)
        json_object_set_new(defects, wy_defect_names[kind], json_integer(recording->defects[kind]));
    for (guint i = 0; i < recording->warnings->len; i++)
        json_array_append_new(warnings, text_json(recording->warnings->pdata[i]));
    return json_pack("{so so so}", "files", files, "dirty", defects, "remarks", warnings);
}

/* What is NAN is left out, as Jansson makes no number of it. */
static json_t *record_of(const wy_trace *trace)
{
    wy_sample_range range = wy_sample_range_of(trace->power_w, trace->length);
    return json_pack("{ss ss so ss ss si si so* so* sI s[II] sb sf sf}", "name", trace->name, "workload",
                     trace->workload, "source", text_json(trace->source), "origin", wy_origin_names[trace->origin],
                     "boundary", wy_boundary_names[trace->boundary], "nodes", trace->nodes, "gpus", trace->gpus,
                     "gpu_tdp_w", json_real(trace->gpu_tdp_w), "rate_per_s", json_real(trace->rate_per_s), "ticks",
                     (json_int_t)trace->length, "loop_ticks", (json_int_t)trace->loop_from, (json_int_t)trace->loop_to,
                     "has_gpu_power", trace->gpu_w != NULL, "energy_j", range.mean * wy_seconds(trace->length),
                     "peak_w", range.most);
}

/* Returns the array's checksum. */
static json_int_t put_samples(wy_h5 *file, const char *group, const char *name, const float *samples, wy_tick length)
{
    g_autofree char *path = g_strjoin("/", group, name, NULL), *time = g_strconcat(group, "/time", NULL);
    g_autofree double *values = g_try_new(double, length);
    if (!wy_h5_require(file, values))
        return 0;
    for (wy_tick tick = 0; tick < length; tick++)
        values[tick] = samples[tick];
    wy_h5_put_numbers(file, path, time, values);
    wy_h5_set_text(file, path, "units", "W");
    return wy_h5_integer(file, path, "checksum");
}

bool wy_library_put(wy_library_writer *writer, const wy_trace *trace, json_t *notes, GError **error)
{
    wy_h5 *file = writer->file;
    json_t *record = record_of(trace);
    json_array_append_new(writer->records, record);
    json_object_update_missing(record, notes);

    g_autofree char *group = g_strjoin("/", WY_LIBRARY_TRACES, trace->name, NULL),
                    *time = g_strconcat(group, "/time", NULL);
    wy_h5_put_group(file, group);
    wy_h5_set_text(file, group, "origin", wy_origin_names[trace->origin]);
    wy_h5_set_text(file, group, "boundary", wy_boundary_names[trace->boundary]);
    wy_h5_set_integer(file, group, "nodes", trace->nodes);
    wy_h5_put_dimension(file, time, 0, 1000 / WY_SECOND, (size_t)trace->length);
    wy_h5_set_text(file, time, "units", "milliseconds");
    json_object_set_new(record, "checksum",
                        json_integer(put_samples(file, group, WY_LIBRARY_POWER, trace->power_w, trace->length)));
    if (trace->gpu_w)
        put_samples(file, group, WY_LIBRARY_GPU_POWER, trace->gpu_w, trace->length);
    return wy_h5_require(file, true) || wy_h5_close(file, error);
}

bool wy_library_finish(wy_library_writer *writer, GError **error)
{
    json_auto_t *index = json_pack("{ss sO}", "version", WY_VERSION, "traces", writer->records);
    char *text = json_dumps(index, JSON_COMPACT);
    if (wy_h5_require(writer->file, text))
        wy_h5_put_document(writer->file, WY_LIBRARY_INDEX, text);
    free(text);
    return wy_h5_close(writer->file, error);
}
