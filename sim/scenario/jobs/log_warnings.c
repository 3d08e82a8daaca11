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

static void warn_of_times(wy_result *notes, const wy_log_keys *stated, const wy_log_tally *counts)
{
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

static bool refuse_if(bool does_nothing, const wy_yaml *section, const char *key, const char *why, GError **error)
{
    const wy_yaml *place = wy_yaml_get(section, key);
    return !(place && does_nothing) || wy_fail_at(error, place, "%s does nothing, as %s; remove it", key, why);
}

static bool check_keys(const wy_log_keys *stated, const wy_log_tally *counts, GError **error)
{
    return refuse_if(counts->jobs[WY_JOBS_USED] && !counts->jobs[WY_JOBS_SIZED_BY_NODES], stated->node, "gpus_per_node",
                     "every job of the log has its GPUs or runs in a pool without", error);
}

bool wy_warn_of_log(const wy_site *site, const wy_log_keys *stated, const wy_log_playback *playback,
                    const wy_log_tally *counts, GError **error)
{
    const wy_job_log *log = playback->log;
    for (guint i = 0; i < log->warnings->len; i++)
        wy_result_warn(site->notes, "in the log, %s", (const char *)log->warnings->pdata[i]);
    warn_of_skips(site->notes, playback, counts);
    warn_of_thin_repeat(site->notes, stated, playback, counts);
    warn_of_sizes(site, stated, log, counts);
    warn_of_power(site, stated, counts);
    warn_of_times(site->notes, stated, counts);
    return check_keys(stated, counts, error);
}
