#include "workloads/traces/recording.h"

#include <math.h>

#include "core/keys/idle.h"
#include "workloads/traces/formats/formats.h"
#include "workloads/traces/library/zip.h"

wy_recording *wy_recording_new(const wy_trace_file *spec)
{
    wy_recording *recording = g_new(wy_recording, 1);
    *recording = (wy_recording){spec,
                                g_ptr_array_new_with_free_func((GDestroyNotify)wy_power_log_free),
                                g_ptr_array_new_with_free_func((GDestroyNotify)wy_kept_free),
                                WY_EMPTY_POWER_SUM,
                                .warnings = g_ptr_array_new_with_free_func(g_free),
                                .notes = wy_result_new()};
    return recording;
}

void wy_recording_free(wy_recording *recording)
{
    if (!recording)
        return;
    g_ptr_array_unref(recording->kept);
    g_ptr_array_unref(recording->logs);
    g_ptr_array_unref(recording->warnings);
    wy_result_free(recording->notes);
    wy_power_sum_clear(&recording->sum);
    g_free(recording);
}

static bool close_log(wy_recording *recording, wy_power_log *log, GError **error)
{
    if (!wy_power_log_close(log, error))
        return false;
    if (recording->sum.from_us < recording->sum.to_us)
        return true;
    return wy_fail(
        error,
        "%s shares no time with the other files; several files are the nodes of one job, so their times must "
        "overlap and count from one origin; join the parts of one log with cat",
        log->name);
}

bool wy_recording_add(wy_recording *recording, const wy_input *input, GError **error)
{
    wy_power_log *log = wy_power_log_new(input->name, recording->spec, &recording->sum);
    g_ptr_array_add(recording->logs, log);
    g_autoptr(wy_kept) kept = wy_kept_new(log);
    if (!wy_power_log_read(kept, input, error))
        return false;
    if (wy_kept_is_empty(kept))
        return close_log(recording, log, error);
    g_ptr_array_add(recording->kept, g_steal_pointer(&kept));
    return true;
}

static bool close_kept_logs(wy_recording *recording, GError **error)
{
    if (!wy_kept_join_pages(recording->kept, error))
        return false;
    for (guint i = 0; i < recording->kept->len; i++) {
        wy_kept *kept = recording->kept->pdata[i];
        if (!wy_kept_put(kept, error) || !close_log(recording, wy_kept_log(kept), error))
            return false;
    }
    g_ptr_array_set_size(recording->kept, 0);
    return true;
}

static bool check_keys_act(const wy_recording *recording, GError **error)
{
    const wy_trace_file *spec = recording->spec;
    const wy_power_log *log = wy_recording_log(recording, 0);
    bool is_own_interval = fabs(spec->interval_s - log->median_gap_s) <= 0.01 * log->median_gap_s;
    const struct {
        const char *key;
        bool is_stated, is_redundant; /* the latter if it cannot have meant another result */
        unsigned use;
        const char *lack;
    } keys[] = {
        {"time", spec->source.time, true, WY_USES_COLUMNS, "columns"},
        {"interval", spec->interval_s > 0, is_own_interval, WY_USES_COLUMNS, "rows to count, but times of its own"},
        {"gpu_power", spec->gpu_power, !log->devices[WY_ANY_PART], WY_USES_COLUMNS, "columns"},
        {"power", spec->power, false, WY_USES_POWER, "choice of readings"},
        {"device", spec->device, false, WY_USES_DEVICE, "choice of labels"},
        {"time_unit", spec->source.time_unit >= 0, true, WY_USES_TIME_UNIT, "times that need a unit"},
        {"timezone", spec->source.timezone, true, WY_USES_DATES, "dates that are read"},
        {"date_order", spec->source.date_order != WY_DATES_UNSTATED, true, WY_USES_DATES, "dates that are read"},
    };
    unsigned uses = 0;
    for (guint i = 0; i < recording->logs->len; i++)
        uses |= wy_recording_log(recording, i)->uses;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!keys[i].is_stated || uses & keys[i].use)
            continue;
        g_autofree char *why =
            g_strdup_printf("this %s file has no %s", wy_power_log_format_names[log->format], keys[i].lack);
        if (!keys[i].is_redundant)
            return wy_fail(error, "%s: %s does nothing, as %s; remove it", log->name,
                           wy_setting(spec->lead, keys[i].key).text, why);
        wy_key_mention(true, recording->notes, spec->lead, keys[i].key, why);
    }
    return true;
}

/* The job as its logs show it. A log of CPUs alone goes with another, so it adds no node. */
static void describe_job(wy_recording *recording)
{
    bool knows_gpus = true, is_all_gpus = true, is_at_wall = true;
    recording->has_gpu_part = recording->lacks_gpus = true;
    for (guint i = 0; i < recording->logs->len; i++) {
        const wy_power_log *log = wy_recording_log(recording, i);
        for (int kind = 0; kind < WY_DEFECT_KINDS; kind++)
            recording->defects[kind] += log->defects[kind];
        is_at_wall &= log->is_at_wall;
        is_all_gpus &= !log->devices[WY_ANY_PART] && !log->devices[WY_CPU_PART];
        if (!log->devices[WY_ANY_PART] && !log->devices[WY_GPU_PART])
            continue;
        recording->lacks_gpus = false;
        recording->has_gpu_part &=
            !log->devices[WY_ANY_PART] || log->devices[WY_GPU_SHARE] || log->devices[WY_GPU_PART];
        recording->nodes += MAX(log->hosts, 1);
        recording->gpus += log->gpus;
        knows_gpus &= log->gpus > 0;
    }
    recording->has_gpu_part &= !recording->lacks_gpus;
    recording->nodes = recording->lacks_gpus ? (int)recording->logs->len : recording->nodes;
    recording->gpus = knows_gpus ? recording->gpus : 0;
    recording->boundary = is_at_wall ? WY_WALL : is_all_gpus ? WY_GPU : WY_GPU_CPU;
}

/* What the user states takes the place of what the logs suggest, but not of what they prove. */
static bool apply_spec(wy_recording *recording, GError **error)
{
    const wy_trace_file *spec = recording->spec;
    const char *file = wy_recording_log(recording, 0)->name;
    if (spec->gpus && recording->gpus && spec->gpus != recording->gpus)
        return wy_fail(error,
                       "%s: the recording has readings of %d GPU%s, but %s is %d; remove it, as a job of any size can "
                       "replay the trace",
                       file, recording->gpus, recording->gpus == 1 ? "" : "s", wy_setting(spec->lead, "gpus").text,
                       spec->gpus);
    recording->gpus = spec->gpus ? spec->gpus : recording->gpus;
    recording->nodes = spec->nodes ? spec->nodes : recording->nodes;
    if (recording->gpus && recording->gpus < recording->nodes)
        return wy_fail(error, "%s: the recording has %d nodes but only %d GPU%s; correct %s or %s", file,
                       recording->nodes, recording->gpus, recording->gpus == 1 ? "" : "s",
                       wy_setting(spec->lead, "nodes").text, wy_setting(spec->lead, "gpus").text);
    if (spec->boundary != WY_BOUNDARY_UNSTATED)
        recording->boundary = spec->boundary;
    recording->has_gpu_part &= recording->boundary != WY_GPU;
    return true;
}

bool wy_recording_close(wy_recording *recording, GError **error)
{
    if (!close_kept_logs(recording, error) || !check_keys_act(recording, error))
        return false;
    describe_job(recording);
    wy_recording_add_warnings(recording);
    return apply_spec(recording, error) &&
           (wy_power_sum_close(&recording->sum) ||
            wy_fail_system(error, "%s: not enough memory for the trace", wy_recording_log(recording, 0)->name));
}

wy_recording *wy_recording_read(const wy_trace_file *spec, GError **error)
{
    g_autoptr(wy_recording) recording = wy_recording_new(spec);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *file = spec->files; *file; file++) {
        if (!g_hash_table_add(seen, (char *)*file))
            return wy_fail(error, "%s is named twice, and would count twice; name it once", *file);
        if (wy_is_published_archive(*file))
            return wy_fail(error,
                           "%s is the published archive; read it with `wattyear trace import %s --out LIBRARY.h5`",
                           *file, *file);
        wy_input input = wy_file_input(&spec->source);
        input.name = *file;
        if (!wy_recording_add(recording, &input, error))
            return NULL;
    }
    return wy_recording_close(recording, error) ? g_steal_pointer(&recording) : NULL;
}

wy_trace *wy_recording_cut(const wy_recording *recording, int64_t from_us, int64_t to_us, const char *name,
                           GError **error)
{
    wy_trace *trace = wy_power_sum_cut(&recording->sum, from_us, to_us, name, wy_recording_log(recording, 0)->name,
                                       recording->has_gpu_part, error);
    if (trace) {
        trace->nodes = recording->nodes;
        trace->gpus = recording->gpus;
        trace->boundary = recording->boundary;
    }
    return trace;
}

static bool set_loop(wy_trace *trace, const wy_trace_file *spec, GError **error)
{
    if (!spec->loop)
        return true;
    if (spec->loop_count != 2)
        return wy_fail(error, "%s: %s needs two times, not %zu; give from_s and to_s", trace->source,
                       wy_setting(spec->lead, "loop").text, spec->loop_count);
    double from = round(spec->loop[0] * WY_SECOND), to = round(spec->loop[1] * WY_SECOND);
    if (!(spec->loop[0] >= 0 && from < to && to <= (double)trace->length))
        return wy_fail(error,
                       "%s: %s is [%.10g, %.10g]; give a start and a later end, in seconds from 0 to the trace's "
                       "length of %.1f",
                       trace->source, wy_setting(spec->lead, "loop").text, spec->loop[0], spec->loop[1],
                       wy_seconds(trace->length));
    trace->loop_from = (wy_tick)from;
    trace->loop_to = (wy_tick)to;
    return true;
}

wy_trace *wy_recording_trace(const wy_recording *recording, GError **error)
{
    g_autoptr(wy_trace) trace =
        wy_recording_cut(recording, recording->sum.from_us, recording->sum.to_us, recording->spec->name, error);
    return trace && set_loop(trace, recording->spec, error) ? g_steal_pointer(&trace) : NULL;
}
