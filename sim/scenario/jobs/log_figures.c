#include "sim/scenario/jobs/log_figures.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Of the node-hours. */
#define MUCH_STARTUP 0.1
/* Of the jobs in an average span of that length. */
#define THIN_SPAN 0.5

const wy_term wy_log_terms[] = {
    {"jobs.log.format", "", "Format of the log", "swf, sacct or table."},
    {"jobs.log.columns", "", "Columns read", "What was read from the log, with the log's own names in brackets."},
    {"jobs.log.replay", "", "Replay", "reschedule, or as-run if the recorded starts were kept."},
    {"jobs.log.records", "records", "Records in the log", "jobs.log.used + jobs.skipped."},
    {"jobs.log.used", "records", "Records used",
     "Records that became jobs. It is jobs.submitted, but for a warm-up, repeats and copies."},
    {"jobs.log.first_submit", "", "First submit in the log", "Of its usable records, in UTC."},
    {"jobs.log.last_end", "", "Last end in the log", "Of its usable records, in UTC."},
    {"jobs.log.without_gpus", "records", "Jobs without GPUs",
     "In the whole log, whether kept or dropped. Absent if it records no GPUs."},
    {"jobs.log.without_start", "records", "Jobs without a recorded start", "Of the records used."},
    {"jobs.log.still_running", "records", "Jobs running when the log was written", "Of the records used."},
    {"jobs.log.over_limit", "records", "Jobs that outran their limit", "Of the records used."},
    {"jobs.log.startup_share", "1", "Node-hours in start-ups",
     "The share of the used records' node-hours that replays a trace before its steady part."},
    {0},
};

typedef struct {
    wy_log_choices *choices;
    GError **error;
    int64_t skipped[WY_SKIP_REASONS];
    int64_t used, without_start, still_running, over_limit;
    double node_ticks, startup_node_ticks, gpuless_node_ticks;
} tally;

static bool count_record(void *data, const wy_log_record *record)
{
    tally *self = data;
    double nodes, startup_ticks, runtime = (double)record->runtime;
    if (!wy_log_choices_prepare(self->choices, record, &nodes, &startup_ticks, self->error))
        return false;
    self->used++;
    self->without_start += record->wait < 0;
    self->still_running += record->is_still_running;
    self->over_limit += record->limit && record->runtime > record->limit;
    self->node_ticks += nodes * runtime;
    self->startup_node_ticks += nodes * startup_ticks;
    self->gpuless_node_ticks += record->size_in_gpus ? 0 : nodes * runtime;
    return true;
}

static void set_figures(wy_result *notes, const wy_log_keys *stated, const wy_log_playback *playback,
                        const tally *counts)
{
    const wy_job_log *log = playback->log;
    wy_result_declare(notes, wy_log_terms);
    wy_result_add_source(notes, (wy_source){"jobs.log", stated->source.file, log->sha256, "user"});
    wy_result_set_count(notes, log->rows - counts->used, "jobs.skipped");
    for (size_t i = 0; i < WY_SKIP_REASONS; i++)
        wy_result_set_count(notes, counts->skipped[i], "jobs.skipped_by_reason.%s", wy_skip_reason_names[i]);
    wy_result_set_text(notes, wy_job_log_format_names[log->format], "jobs.log.format");
    wy_result_set_text(notes, log->columns, "jobs.log.columns");
    wy_result_set_text(notes, wy_yaml_get(stated->node, "replay")->text, "jobs.log.replay");
    wy_result_set_count(notes, log->rows, "jobs.log.records");
    wy_result_set_count(notes, counts->used, "jobs.log.used");
    if (log->count) {
        wy_result_set_text(notes, wy_time_text(playback->zero_utc + log->first_submit).text, "jobs.log.first_submit");
        wy_result_set_text(notes, wy_time_text(playback->zero_utc + log->last_end).text, "jobs.log.last_end");
    }
    if (log->records_gpus)
        wy_result_set_count(notes, log->without_gpus, "jobs.log.without_gpus");
    else
        wy_result_set_absent(notes, "the log records no GPUs", "jobs.log.without_gpus");
    wy_result_set_count(notes, counts->without_start, "jobs.log.without_start");
    wy_result_set_count(notes, counts->still_running, "jobs.log.still_running");
    wy_result_set_count(notes, counts->over_limit, "jobs.log.over_limit");
    wy_result_set_or(notes, counts->used ? MIN(counts->startup_node_ticks / counts->node_ticks, 1) : NAN,
                     "no record was used", "jobs.log.startup_share");
}

static void warn_of_skips(wy_result *notes, const wy_log_playback *playback, const tally *counts)
{
    int64_t outside = counts->skipped[WY_SKIP_OUTSIDE_PERIOD];
    if (!counts->used)
        wy_result_warn(notes,
                       "every record of the log was skipped, so the fleet idles; jobs.skipped_by_reason says why");
    if (counts->skipped[WY_SKIP_NO_SIZE])
        wy_result_warn(notes, "%" PRId64 " jobs of the log have no size and were skipped, so their load is missing",
                       counts->skipped[WY_SKIP_NO_SIZE]);
    if (outside && !playback->repeat_length)
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs of the log, which runs from %.10s to %.10s, were submitted outside the period; "
                       "to run them all, set period: log, or move them into it with jobs.log.repeat",
                       outside, wy_time_text(playback->zero_utc + playback->log->first_submit).text,
                       wy_time_text(playback->zero_utc + playback->log->last_end).text);
}

/* A dump of one year opens with the few jobs that were submitted long before it and were still there. */
static void warn_of_thin_repeat(wy_result *notes, const wy_log_keys *stated, const wy_log_playback *playback,
                                const tally *counts)
{
    const wy_job_log *log = playback->log;
    if (!playback->repeat_length || wy_yaml_get(stated->repeat->node, "start"))
        return;
    wy_tick submits = wy_job_log_at(log, log->count - 1)->submit - log->first_submit;
    double usual = (double)log->count * (double)playback->repeat_length / (double)MAX(submits, playback->repeat_length);
    int64_t held = (int64_t)log->count - counts->skipped[WY_SKIP_OUTSIDE_REPEAT];
    if ((double)held < THIN_SPAN * usual)
        wy_result_warn(notes,
                       "jobs.log.repeat takes the log's first %s, which hold %" PRId64 " jobs where its average is "
                       "%.0f; choose a typical span with jobs.log.repeat.start",
                       wy_duration_text(playback->repeat_length).text, held, usual);
}

static void warn_of_jobs(wy_result *notes, const wy_log_keys *stated, const wy_job_log *log, const tally *counts)
{
    if (log->records_gpus && counts->gpuless_node_ticks > 0 && !wy_yaml_get(stated->node, "without_gpus"))
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs of the log have no GPUs, yet run as GPU jobs on whole nodes and make up %.3g %% of "
                       "the node-hours; set jobs.log.without_gpus to drop, or to keep if that is meant",
                       log->without_gpus, 100 * counts->gpuless_node_ticks / counts->node_ticks);
    if (counts->startup_node_ticks > MUCH_STARTUP * counts->node_ticks)
        wy_result_warn(
            notes,
            "%.0f %% of the log's node-hours replay only the start-up of a trace, as its jobs are short; set "
            "jobs.log.start_steady: true to start them at the steady part",
            100 * counts->startup_node_ticks / counts->node_ticks);
    if (counts->still_running)
        wy_result_warn(notes,
                       "%" PRId64 " jobs were still running when the log was written, and run only as long as it shows",
                       counts->still_running);
    if (stated->replay == WY_AS_RUN && counts->without_start)
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs have no recorded start, so the as-run replay starts them on submission; if the log "
                       "has starts or waits, name them in jobs.log.columns",
                       counts->without_start);
}

bool wy_report_log(const wy_log_keys *stated, const wy_log_playback *playback, wy_log_choices *choices, int64_t *used,
                   wy_result *notes, GError **error)
{
    const wy_job_log *log = playback->log;
    tally counts = {choices, error};
    memcpy(counts.skipped, log->skipped, sizeof counts.skipped);
    if (!wy_log_playback_visit(playback, counts.skipped, count_record, &counts))
        return false;
    *used = counts.used;
    set_figures(notes, stated, playback, &counts);
    for (guint i = 0; i < log->warnings->len; i++)
        wy_result_warn(notes, "in the log, %s", (const char *)log->warnings->pdata[i]);
    warn_of_skips(notes, playback, &counts);
    warn_of_thin_repeat(notes, stated, playback, &counts);
    warn_of_jobs(notes, stated, log, &counts);
    return true;
}
