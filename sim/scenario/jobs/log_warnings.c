#include "sim/scenario/jobs/log_warnings.h"

#include <inttypes.h>

/* Of the node-hours. */
#define MUCH_STARTUP 0.1
/* Of the jobs in an average span of that length. */
#define THIN_SPAN 0.5

static void warn_of_skips(wy_result *notes, const wy_log_playback *playback, const wy_log_tally *counts)
{
    int64_t outside = counts->skipped[WY_SKIP_OUTSIDE_PERIOD];
    if (!counts->jobs[WY_JOBS_USED])
        wy_result_warn(notes,
                       "every record of the log was skipped, so the fleet idles; jobs.skipped_by_reason says why");
    if (counts->skipped[WY_SKIP_NO_SIZE])
        wy_result_warn(notes, "%" PRId64 " jobs of the log have no size and were skipped, so their load is missing",
                       counts->skipped[WY_SKIP_NO_SIZE]);
    if (outside && !playback->repeat_length)
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs of the log, which runs from %.10s to %.10s, ran or were submitted outside the period; "
                       "to run them all, set period: log, or move them into it with jobs.log.repeat",
                       outside, wy_time_text(playback->zero_utc + playback->log->first_submit).text,
                       wy_time_text(playback->zero_utc + playback->log->last_end).text);
}

/* Numbers count from the period's start, so an option or a file that moves the period takes the jobs along. */
static void warn_of_moved_log(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                              const wy_log_tally *counts)
{
    const wy_yaml *period = wy_yaml_get(site->settings->node, "period"), *start = wy_yaml_get(period, "start");
    bool is_moved = start && !start->line && wy_yaml_get(stated->node, "file")->line &&
                    g_strcmp0(start->source, period->source) != 0;
    if (log->zero_utc == WY_NEVER && !stated->time_zero && !wy_yaml_get(period, "span") &&
        (is_moved || counts->skipped[WY_SKIP_OUTSIDE_PERIOD]))
        wy_result_warn(site->notes,
                       "the log's times count from the period's start, so its jobs move with the period; to keep "
                       "them on their dates, set jobs.log.time_zero");
}

/* A dump of one year opens with the few jobs that were submitted long before it and were still there. */
static void warn_of_thin_repeat(wy_result *notes, const wy_log_keys *stated, const wy_log_playback *playback,
                                const wy_log_tally *counts)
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

/* Warns, if any job has the trait: "3 jobs of the log, with 12 % of its node-hours, " and then `text`. */
static void warn_of(wy_result *notes, const wy_log_tally *counts, wy_job_trait trait, const char *text)
{
    if (counts->jobs[trait])
        wy_result_warn(notes, "%" PRId64 " jobs of the log, with %.3g %% of its node-hours, %s", counts->jobs[trait],
                       100 * wy_log_tally_share(counts, trait), text);
}

static void warn_of_sizes(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                          const wy_log_tally *counts)
{
    wy_result *notes = site->notes;
    if (counts->jobs[WY_JOBS_ON_UNUSED_GPUS] && !wy_yaml_get(stated->node, "without_gpus"))
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs of the log have no GPUs, yet run as GPU jobs on whole nodes and make up %.3g %% of "
                       "the node-hours; add a pool with `cores` for them, or set jobs.log.without_gpus to drop, or to "
                       "keep if that is meant",
                       counts->jobs[WY_JOBS_ON_UNUSED_GPUS], 100 * wy_log_tally_share(counts, WY_JOBS_ON_UNUSED_GPUS));
    warn_of(notes, counts, WY_JOBS_SHORT_OF_GPUS,
            "have GPUs but run on whole nodes of a pool without; add a pool with GPUs, or leave them out with "
            "jobs.log.partitions");
    warn_of(notes, counts, WY_JOBS_ON_UNLIKE_NODES,
            "give their size in nodes, and get more or fewer GPUs depending on the pool that they land in; set "
            "jobs.log.gpus_per_node");
    uint64_t core_pools = wy_fleet_pools_for(&site->fleet, WY_ANY_CORE_POOL);
    if (core_pools)
        warn_of(notes, counts, WY_JOBS_CORES_AS_NODES,
                "give only cores, and each counts as a node with GPUs; set jobs.log.cores_per_node");
    int64_t on_cores = counts->jobs[WY_JOBS_IN_CORE_POOLS];
    if (core_pools && core_pools != wy_fleet_open_pools(&site->fleet) && !log->records_gpus &&
        (!on_cores || on_cores == counts->jobs[WY_JOBS_USED]))
        wy_result_warn(notes,
                       "the log records no GPUs, and all its jobs run in pools %s them; share the jobs out with "
                       "jobs.log.rules, or name jobs.log.columns.gpus",
                       on_cores ? "without" : "with");
}

static void warn_of_gpus(wy_result *notes, const wy_log_tally *counts)
{
    const int64_t *jobs = counts->jobs;
    double per_cent = 100 / counts->gpu_ticks[WY_JOBS_USED];
    if (jobs[WY_JOBS_SHARING_GPUS] && isfinite(per_cent))
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs of the log, with %.3g %% of its GPU-hours, ran on shared GPUs (gres/shard or gres/mps); "
                       "each counts as one whole GPU, which overstates them",
                       jobs[WY_JOBS_SHARING_GPUS], per_cent * counts->gpu_ticks[WY_JOBS_SHARING_GPUS]);
    if (jobs[WY_JOBS_ON_SLICES] && isfinite(per_cent))
        wy_result_warn(
            notes,
            "%" PRId64
            " jobs of the log, with %.3g %% of its GPU-hours, ran on MIG slices, and each slice counts as a whole "
            "GPU; give their partition a pool whose gpus are the slices of a node",
            jobs[WY_JOBS_ON_SLICES], per_cent * counts->gpu_ticks[WY_JOBS_ON_SLICES]);
    if (jobs[WY_JOBS_SPREAD])
        wy_result_warn(
            notes,
            "%" PRId64
            " jobs of the log, with %.3g %% of its recorded node-hours, were spread over more nodes than their GPUs "
            "fill, and hold only their GPUs here; if they had those nodes to themselves, size all jobs by nodes with "
            "jobs.log.columns: {tres: none, gpus: none}",
            jobs[WY_JOBS_SPREAD],
            100 * counts->held_node_ticks[WY_JOBS_SPREAD] / counts->held_node_ticks[WY_JOBS_USED]);
}

static void warn_of_times(wy_result *notes, const wy_log_keys *stated, const wy_job_log *log,
                          const wy_log_tally *counts)
{
    if (stated->replay == WY_AS_RUN) {
        warn_of(notes, counts, WY_JOBS_SUSPENDED,
                "were suspended, as their end is later than their run time gives; here each runs in one "
                "piece, so suspensions are the cause if jobs overlap or overbook the fleet, and peaks may be too high");
    } else {
        warn_of(notes, counts, WY_JOBS_LOOSE_PARTS,
                "are parts of heterogeneous jobs that differ from the other parts, and may start apart from them");
        if (log->format == WY_SACCT && !log->has_column[WY_LOG_ELIGIBLE] &&
            !wy_yaml_get(wy_yaml_get(stated->node, "columns"), "eligible"))
            wy_result_warn(
                notes,
                "the log has no Eligible, so jobs that waited for a dependency, a hold or their turn in an array may "
                "start on submission, side by side; add it to sacct's --format, or set jobs.log.columns.eligible to "
                "none");
    }
    if (counts->jobs[WY_JOBS_STILL_RUNNING])
        wy_result_mention(
            notes,
            "%" PRId64
            " jobs were still running when the log was written, and run as long as it shows, which is %.4g node-hours",
            counts->jobs[WY_JOBS_STILL_RUNNING], counts->node_ticks[WY_JOBS_STILL_RUNNING] / WY_HOUR);
    if (stated->replay == WY_AS_RUN && counts->jobs[WY_JOBS_WITHOUT_START])
        wy_result_warn(notes,
                       "%" PRId64
                       " jobs have no recorded start, so the as-run replay starts them on submission; if the log "
                       "has starts or waits, name them in jobs.log.columns",
                       counts->jobs[WY_JOBS_WITHOUT_START]);
}

static void warn_of_power(const wy_site *site, const wy_log_keys *stated, const wy_log_tally *counts)
{
    wy_result *notes = site->notes;
    if (counts->startup_node_ticks > MUCH_STARTUP * counts->node_ticks[WY_JOBS_USED])
        wy_result_warn(
            notes,
            "%.0f %% of the log's node-hours replay only the start-up of a trace, as its jobs are short; set "
            "jobs.log.start_steady: true to start them at the steady part",
            100 * counts->startup_node_ticks / counts->node_ticks[WY_JOBS_USED]);
    if (wy_log_names_column(stated, WY_LOG_NODE_W) || wy_log_names_column(stated, WY_LOG_ENERGY))
        warn_of(notes, counts, WY_JOBS_UNMEASURED,
                "are unmeasured, as their power or energy is zero or missing, so they take a trace or busy_w");
    bool has_utilization = wy_log_names_column(stated, WY_LOG_UTILIZATION);
    int64_t without = counts->jobs[WY_JOBS_AT_BUSY_W] - counts->jobs[WY_JOBS_WITH_UTILIZATION];
    if (has_utilization && without)
        wy_result_warn(notes, "%" PRId64 " jobs of the log have no utilization, and draw all of busy_w", without);
    if (has_utilization && !counts->jobs[WY_JOBS_AT_BUSY_W])
        wy_result_warn(notes, "jobs.log.columns.utilization is not used, as every job has a trace or a measured power; "
                              "it acts on jobs that draw their pool's busy_w");
    for (size_t i = 0; i < site->fleet.pool_count && !has_utilization; i++)
        if (wy_yaml_get(wy_yaml_at(site->settings->fleet.node, i), "allocated_w"))
            wy_result_warn(notes, "the allocated_w of pool %s is not used; name jobs.log.columns.utilization",
                           site->fleet.pools[i].name);
}

void wy_warn_of_log(const wy_site *site, const wy_log_keys *stated, const wy_log_playback *playback,
                    const wy_log_tally *counts)
{
    const wy_job_log *log = playback->log;
    for (guint i = 0; i < log->warnings->len; i++)
        wy_result_warn(site->notes, "in the log, %s", (const char *)log->warnings->pdata[i]);
    warn_of_skips(site->notes, playback, counts);
    warn_of_moved_log(site, stated, log, counts);
    warn_of_thin_repeat(site->notes, stated, playback, counts);
    warn_of_sizes(site, stated, log, counts);
    warn_of_power(site, stated, counts);
    warn_of_gpus(site->notes, counts);
    warn_of_times(site->notes, stated, log, counts);
}
