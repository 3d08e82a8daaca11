#include "sim/scenario/jobs/log_figures.h"

const wy_term wy_log_terms[] = {
    {"jobs.log.format", "", "Format of the log", "swf, sacct, table, pbs, lsf or sge."},
    {"jobs.log.columns", "", "Columns read", "What was read from the log, with the log's own names in brackets."},
    {"jobs.log.replay", "", "Replay", "reschedule, or as-run if the recorded starts were kept."},
    {"jobs.log.records", "records", "Records in the log", "jobs.log.used + jobs.skipped."},
    {"jobs.log.used", "records", "Records used",
     "Records that became jobs. It is jobs.submitted, but for jobs from before the period, repeats and copies."},
    {"jobs.log.first_submit", "", "First submit in the log", "Of its usable records, in UTC."},
    {"jobs.log.last_end", "", "Last end in the log", "Of its usable records, in UTC."},
    {"jobs.log.without_gpus", "records", "Jobs without GPUs",
     "In the whole log, whether kept or dropped. Absent if it records no GPUs."},
    {"jobs.log.without_start", "records", "Jobs without a recorded start", "Of the records used."},
    {"jobs.log.still_running", "records", "Jobs running when the log was written", "Of the records used."},
    {"jobs.log.over_limit", "records", "Jobs that outran their limit", "Of the records used."},
    {"jobs.log.startup_share", "1", "Node-hours in start-ups",
     "The share of the used records' node-hours that replays a trace before its steady part."},
    {"jobs.log.unmeasured", "records", "Jobs without a measured power",
     "Of the records used, where a column of power or energy is named. They take a trace or busy_w."},
    {"jobs.log.unmeasured_share", "1", "Node-hours without a measured power",
     "Their share of the used records' node-hours."},
    {0},
};

void wy_report_log(const wy_log_keys *stated, const wy_log_playback *playback, const wy_log_tally *counts,
                   wy_result *notes)
{
    const wy_job_log *log = playback->log;
    wy_result_declare(notes, wy_log_terms);
    wy_result_add_source(notes, (wy_source){"jobs.log", stated->source.file, log->sha256, "user"});
    wy_result_set_count(notes, log->rows - counts->jobs[WY_JOBS_USED], "jobs.skipped");
    for (size_t i = 0; i < WY_SKIP_REASONS; i++)
        wy_result_set_count(notes, counts->skipped[i], "jobs.skipped_by_reason.%s", wy_skip_reason_names[i]);
    wy_result_set_text(notes, wy_job_log_format_names[log->format], "jobs.log.format");
    wy_result_set_text(notes, log->columns, "jobs.log.columns");
    wy_result_set_text(notes, wy_yaml_get(stated->node, "replay")->text, "jobs.log.replay");
    wy_result_set_count(notes, log->rows, "jobs.log.records");
    wy_result_set_count(notes, counts->jobs[WY_JOBS_USED], "jobs.log.used");
    if (log->count) {
        wy_result_set_text(notes, wy_time_text(playback->zero_utc + log->first_submit).text, "jobs.log.first_submit");
        wy_result_set_text(notes, wy_time_text(playback->zero_utc + log->last_end).text, "jobs.log.last_end");
    }
    if (log->records_gpus)
        wy_result_set_count(notes, log->without_gpus, "jobs.log.without_gpus");
    else
        wy_result_set_absent(notes, "the log records no GPUs", "jobs.log.without_gpus");
    wy_result_set_count(notes, counts->jobs[WY_JOBS_WITHOUT_START], "jobs.log.without_start");
    wy_result_set_count(notes, counts->jobs[WY_JOBS_STILL_RUNNING], "jobs.log.still_running");
    wy_result_set_count(notes, counts->jobs[WY_JOBS_OVER_LIMIT], "jobs.log.over_limit");
    wy_result_set_or(
        notes, counts->jobs[WY_JOBS_USED] ? MIN(counts->startup_node_ticks / counts->node_ticks[WY_JOBS_USED], 1) : NAN,
        "no record was used", "jobs.log.startup_share");
    if (!wy_log_names_column(stated, WY_LOG_NODE_W) && !wy_log_names_column(stated, WY_LOG_ENERGY))
        return;
    wy_result_set_count(notes, counts->jobs[WY_JOBS_UNMEASURED], "jobs.log.unmeasured");
    wy_result_set_or(notes, wy_log_tally_share(counts, WY_JOBS_UNMEASURED), "no record was used",
                     "jobs.log.unmeasured_share");
}
