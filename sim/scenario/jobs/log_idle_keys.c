#include "sim/scenario/jobs/log_idle_keys.h"

#include "core/keys/idle.h"
#include "readers/table/table.h"

static void mention_if(bool is_idle, const wy_site *site, const wy_log_keys *stated, const char *key, const char *why)
{
    if (is_idle)
        wy_keys_mention(stated->node, WY_NAMES(key), site->notes, "jobs.log.", why);
}

static bool check_units(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log, GError **error)
{
    static const char *const names[WY_LOG_FIELDS] = {
        [WY_LOG_SUBMIT] = "submit",   [WY_LOG_WAIT] = "wait",
        [WY_LOG_RUNTIME] = "runtime", [WY_LOG_TURNAROUND] = "turnaround",
        [WY_LOG_LIMIT] = "limit",     [WY_LOG_NODE_W] = "node_w",
        [WY_LOG_ENERGY] = "energy",   [WY_LOG_UTILIZATION] = "utilization"};
    if (log->format >= WY_PBS)
        return wy_keys_refuse(stated->node, WY_NAMES("units"), "the format fixes them", error);
    const wy_yaml *units = wy_yaml_get(stated->node, "units");
    const char *why = "no bare number is read from such a column";
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++) {
        /* The unit of a measurement shows that its column was meant to be read. */
        if ((int)field >= WY_LOG_TIMES && !log->has_column[field] &&
            !wy_keys_refuse(units, WY_NAMES(names[field]), why, error))
            return false;
        if ((int)field < WY_LOG_TIMES && (field == WY_LOG_SUBMIT ? log->has_timestamps : !log->took_unit[field]))
            wy_keys_mention(units, WY_NAMES(names[field]), site->notes, "jobs.log.units.", why);
    }
    return true;
}

static void note_times(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log)
{
    /* Seconds since 1970 are right in any zone, so to state the site's is no misreading. */
    const wy_zone *zone = stated->source.timezone;
    if (zone && !log->has_timestamps && !g_str_equal(wy_zone_name(zone), wy_zone_name(site->zone)) &&
        !(stated->time_zero && g_ascii_isdigit(*stated->time_zero)))
        wy_result_mention(site->notes,
                          "jobs.log.timezone is not used, as the log's times are numbers; days and months "
                          "go by period.timezone, which is %s",
                          wy_zone_name(site->zone));
    mention_if(!log->has_timestamps, site, stated, "date_order", "the log's times are numbers");
}

static void note_jobs(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log, const int64_t *jobs)
{
    bool has_cores =
        log->has_column[WY_LOG_CORES] || log->has_column[WY_LOG_ASKED_CORES] || log->has_column[WY_LOG_TRES];
    mention_if(!jobs[WY_JOBS_SIZED_BY_CORES], site, stated, "cores_per_node",
               has_cores ? "every job has its GPUs or nodes; to size jobs by their cores, set columns.nodes to none"
                         : "the log has no column of cores");
    mention_if(!jobs[WY_JOBS_SIZED_BY_NODES], site, stated, "gpus_per_node",
               "every job of the log has its GPUs or runs in a pool without");
    mention_if(stated->start_steady && !jobs[WY_JOBS_ON_TRACES], site, stated, "start_steady",
               "no job of the log plays a trace");
}

bool wy_log_check_idle_keys(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                            const wy_log_tally *counts, GError **error)
{
    if (!counts->jobs[WY_JOBS_USED]) /* such a log has a warning of its own, and shows too little */
        return true;
    note_times(site, stated, log);
    note_jobs(site, stated, log, counts->jobs);
    return check_units(site, stated, log, error);
}
