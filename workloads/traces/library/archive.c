#include "workloads/traces/library/archive.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "workloads/traces/library/inference_runs.h"
#include "workloads/traces/warnings.h"

#define SOURCE "Vercellino et al. (2026), arXiv:2604.07345, data DOI 10.7799/3025227 (DOE/NLR/ALLIANCE)"
#define GPU_TDP_W 700
/* The authors take a device's reading above this for an error. */
#define SPIKE_W 800
/* The logs may end this much before a run's stated end without a word. */
#define SLACK_US 1000000

#define TRAINING_LOG \
    "(?:^|/)00_raw_datasets/training_(?<family>[A-Za-z0-9_-]{1,99})/(?<nodes>[1-9]\\d{0,3})node/" \
    "(?:nvml|rapl)_wattameter_[^/]*slurmid_(?<id>\\d{1,20})_[^/]*\\.log$"
#define INFERENCE_SET "inference_(?<mode>offline|online_finite|online_rate)_(?<family>[A-Za-z0-9_-]{1,99})"
#define INFERENCE_LOG "(?:^|/)00_raw_datasets/" INFERENCE_SET "/(?:nvml|rapl)_wattameter(?<id>[^/]*)\\.log$"
#define INFERENCE_LIST "(?:^|/)01_aggregated_datasets/" INFERENCE_SET "/metadata\\.csv$"

/* The logs of a training job, or those that hold a whole set of inference runs. */
typedef struct {
    char *name, *workload, *group;
    int nodes; /* as its folder says; 0 for inference */
    wy_recording *recording;
} job_logs;

typedef struct {
    wy_archive_import *import;
    wy_trace_file spec;
    GRegex *training_log, *inference_log, *inference_list;
    GPtrArray *logs;   /* of job_logs */
    GHashTable *lists; /* the runs of each inference workload */
    int64_t taken;
} archive_reader;

#define warn(reader, ...) g_ptr_array_add((reader)->import->warnings, g_strdup_printf(__VA_ARGS__))

static void free_logs(void *item)
{
    job_logs *logs = item;
    wy_recording_free(logs->recording);
    g_free(logs->name);
    g_free(logs->workload);
    g_free(logs->group);
    g_free(logs);
}

/* Takes `found`, unless there are logs of that name already. */
static wy_recording *recording_of(archive_reader *reader, job_logs found)
{
    job_logs *added = g_memdup2(&found, sizeof found);
    for (guint i = reader->logs->len; i-- > 0;) {
        job_logs *known = reader->logs->pdata[i];
        if (g_str_equal(known->name, found.name)) {
            free_logs(added);
            return known->recording;
        }
    }
    g_ptr_array_add(reader->logs, added);
    return added->recording = wy_recording_new(&reader->spec);
}

static GMatchInfo *match(const GRegex *regex, const char *member)
{
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, member, 0, &found) ? g_steal_pointer(&found) : NULL;
}

static char *expand(const GMatchInfo *found, const char *form)
{
    return g_match_info_expand_references(found, form, NULL);
}

static bool read_member(void *data, const char *member, const wy_input *input, GError **error)
{
    archive_reader *reader = data;
    g_autoptr(GMatchInfo) training = match(reader->training_log, member),
                          inference = match(reader->inference_log, member),
                          list = match(reader->inference_list, member);
    if (training) {
        g_autofree char *nodes = expand(training, "\\g<nodes>");
        job_logs logs = {expand(training, "\\g<family>_\\g<nodes>n_\\g<id>"), expand(training, "\\g<family>"),
                         expand(training, "\\g<family>_\\g<nodes>n"), (int)g_ascii_strtoll(nodes, NULL, 10)};
        return wy_recording_add(recording_of(reader, logs), input, error);
    }
    if (inference) {
        job_logs logs = {expand(inference, "\\g<family>_\\g<mode>/\\g<id>"),
                         expand(inference, "\\g<family>_\\g<mode>")};
        return wy_recording_add(recording_of(reader, logs), input, error);
    }
    GArray *runs = list ? wy_inference_runs_read(input, error) : NULL;
    if (runs)
        g_hash_table_insert(reader->lists, expand(list, "\\g<family>_\\g<mode>"), runs);
    return !list || runs;
}

static bool deliver(archive_reader *reader, wy_trace *trace, const char *workload, const char *group, json_t *notes,
                    GError **error)
{
    g_free(trace->workload);
    g_free(trace->source);
    trace->workload = g_strdup(workload);
    trace->source = g_strdup(SOURCE);
    trace->gpu_tdp_w = GPU_TDP_W;
    json_object_set_new(notes, "group", json_string(group));
    reader->taken++;
    return reader->import->take(reader->import->data, trace, notes, error);
}

static bool take_training_run(archive_reader *reader, const job_logs *logs, GError **error)
{
    const wy_recording *recording = logs->recording;
    g_autoptr(wy_trace) trace =
        wy_recording_cut(recording, recording->sum.from_us, recording->sum.to_us, logs->name, error);
    if (!trace)
        return false;
    wy_trace_loop_steady_part(trace);
    json_auto_t *notes = wy_library_notes(recording);
    return deliver(reader, trace, logs->workload, logs->group, notes, error);
}

/* As llama3_70b_online_rate_code_50rps_000049. A batch's starts with the name of its built-in profile, as
 * llama3_70b_offline_1n_100x512_000321. */
static char *inference_name(const char *group, const wy_inference_run *run)
{
    GString *name = g_string_new(group);
    if (run->rate_per_s >= 0)
        g_string_append_printf(name, "_%.6grps", run->rate_per_s);
    else if (run->batch_size >= 0 && run->output_tokens >= 0)
        g_string_append_printf(name, "_%.6gx%.6g", run->batch_size, run->output_tokens);
    g_string_append_printf(name, "_%06" PRId64, run->number);
    return g_strdelimit(g_string_free(name, FALSE), ".+", '-');
}

static bool take_inference_run(archive_reader *reader, const job_logs *logs, const wy_inference_run *run,
                               GError **error)
{
    const wy_power_sum *sum = &logs->recording->sum;
    g_autofree char *group = g_strconcat(logs->workload, "_", *run->kind ? run->kind : "1n", NULL);
    g_autofree char *name = inference_name(group, run);
    g_autoptr(wy_trace) trace =
        wy_recording_cut(logs->recording, MAX(run->start_us, sum->from_us), MIN(run->end_us, sum->to_us), name, error);
    if (!trace)
        return false;
    trace->rate_per_s = run->rate_per_s;
    json_auto_t *notes = wy_library_notes(logs->recording);
    json_object_del(notes, "dirty"); /* which is that of the whole set */
    json_object_update_new(notes, json_pack("{ss so* so*}", "kind", run->kind, "batch_size", json_real(run->batch_size),
                                            "output_tokens", json_real(run->output_tokens)));
    return deliver(reader, trace, logs->workload, group, notes, error);
}

/* The logs of the workload that cover the most of a run, and for how long. */
static const job_logs *covering_logs(const archive_reader *reader, const char *workload, const wy_inference_run *run,
                                     int64_t *covered_us)
{
    const job_logs *best = NULL;
    *covered_us = WY_MICROSECONDS_PER_TICK;
    for (guint i = 0; i < reader->logs->len; i++) {
        const job_logs *logs = reader->logs->pdata[i];
        const wy_power_sum *sum = &logs->recording->sum;
        int64_t overlap_us = MIN(run->end_us, sum->to_us) - MAX(run->start_us, sum->from_us);
        if (!logs->nodes && g_str_equal(logs->workload, workload) && overlap_us > *covered_us) {
            best = logs;
            *covered_us = overlap_us;
        }
    }
    return best;
}

static bool take_inference_runs(archive_reader *reader, const char *workload, const GArray *runs, GError **error)
{
    int failed = 0, unlogged = 0, shortened = 0;
    for (guint i = 0; i < runs->len; i++) {
        const wy_inference_run *run = &g_array_index(runs, wy_inference_run, i);
        int64_t covered_us;
        const job_logs *logs = run->has_failed ? NULL : covering_logs(reader, workload, run, &covered_us);
        failed += run->has_failed;
        unlogged += !run->has_failed && !logs;
        shortened += logs && covered_us + SLACK_US < run->end_us - run->start_us;
        if (logs && !take_inference_run(reader, logs, run, error))
            return false;
    }
    if (failed)
        warn(reader, "%s: %d of its %u runs failed, as the archive says, and are left out", workload, failed,
             runs->len);
    if (unlogged)
        warn(reader, "%s: %d of its %u runs lie outside the archive's logs, and are left out", workload, unlogged,
             runs->len);
    if (shortened)
        warn(reader, "%s: the logs cover only a part of %d of its runs", workload, shortened);
    return true;
}

static bool close_logs(archive_reader *reader, const job_logs *logs, GError **error)
{
    if (!wy_recording_close(logs->recording, error))
        return false;
    for (int kind = 0; kind < WY_DEFECT_KINDS; kind++)
        reader->import->defects[kind] += logs->recording->defects[kind];
    guint expected = 2 * (guint)MAX(logs->nodes, 1), count = logs->recording->logs->len;
    if (count != expected)
        warn(reader, "%s has %u logs in place of %u, and is the sum of those",
             logs->nodes ? logs->name : logs->workload, count, expected);
    if (!logs->nodes && !g_hash_table_contains(reader->lists, logs->workload))
        warn(reader, "%s has no metadata.csv to tell its runs apart, and is left out", logs->workload);
    return true;
}

static bool take_runs(archive_reader *reader, GError **error)
{
    for (guint i = 0; i < reader->logs->len; i++) {
        const job_logs *logs = reader->logs->pdata[i];
        if (!close_logs(reader, logs, error) || (logs->nodes && !take_training_run(reader, logs, error)))
            return false;
    }
    g_autoptr(GList) workloads = g_list_sort(g_hash_table_get_keys(reader->lists), (GCompareFunc)strcmp);
    for (const GList *at = workloads; at; at = at->next)
        if (!take_inference_runs(reader, at->data, g_hash_table_lookup(reader->lists, at->data), error))
            return false;
    if (!reader->taken)
        return wy_fail(error,
                       "%s holds no run in the layout of the published archive, under 00_raw_datasets/; for a "
                       "workbook or the zip file of one recording, give --name",
                       reader->import->path);
    g_autofree char *defects = wy_defect_text(reader->import->defects);
    if (defects)
        warn(reader, "%s: %s", reader->import->path, defects);
    warn(reader, "%s: %s", reader->import->path, wy_one_second_means_warning);
    return true;
}

bool wy_archive_read(wy_archive_import *import, GError **error)
{
    g_autoptr(GRegex) training_log = g_regex_new(TRAINING_LOG, G_REGEX_RAW, 0, NULL),
                      inference_log = g_regex_new(INFERENCE_LOG, G_REGEX_RAW, 0, NULL),
                      inference_list = g_regex_new(INFERENCE_LIST, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(free_logs);
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    archive_reader reader = {import,
                             {.lead = import->lead,
                              .max_gap_s = import->max_gap_s,
                              .spike_w = SPIKE_W,
                              .boundary = WY_BOUNDARY_UNSTATED,
                              .source = WY_FILE_KEYS(.lead = import->lead)},
                             training_log,
                             inference_log,
                             inference_list,
                             logs,
                             lists};
    return wy_zip_walk(import->path, read_member, &reader, import->report, import->report_data, error) &&
           take_runs(&reader, error);
}
