#include "sim/scenario/jobs/log_idle_keys.h"

static bool refuse_if(bool is_idle, const wy_yaml *section, const char *key, const char *why, GError **error)
{
    const wy_yaml *place = wy_yaml_get(section, key);
    return !(place && is_idle) || wy_fail_at(error, place, "%s does nothing here, as %s; remove it", key, why);
}

static bool check_units(const wy_log_keys *stated, const wy_job_log *log, GError **error)
{
    static const char *const names[WY_LOG_FIELDS] = {[WY_LOG_WAIT] = "wait",
                                                     [WY_LOG_RUNTIME] = "runtime",
                                                     [WY_LOG_TURNAROUND] = "turnaround",
                                                     [WY_LOG_LIMIT] = "limit",
                                                     [WY_LOG_NODE_W] = "node_w",
                                                     [WY_LOG_ENERGY] = "energy",
                                                     [WY_LOG_UTILIZATION] = "utilization"};
    const wy_yaml *units = wy_yaml_get(stated->node, "units");
    for (wy_log_field field = 0; field < WY_LOG_FIELDS; field++) {
        bool acts = (int)field < WY_LOG_TIMES ? log->took_unit[field] : log->has_column[field];
        if (names[field] && !refuse_if(!acts, units, names[field], "no bare number is read from such a column", error))
            return false;
    }
    return refuse_if(log->format >= WY_PBS, stated->node, "units", "the format fixes them", error) &&
           refuse_if(log->has_timestamps, units, "submit", "the log has dates", error);
}

static bool check_times(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log, GError **error)
{
    /* Seconds since 1970 are right in any zone, so to state the site's is no misreading. */
    const wy_zone *zone = stated->source.timezone;
    if (zone && !log->has_timestamps && !g_str_equal(wy_zone_name(zone), wy_zone_name(site->zone)) &&
        !(stated->time_zero && g_ascii_isdigit(*stated->time_zero)))
        wy_result_warn(site->notes,
                       "jobs.log.timezone is not used, as the log's times are numbers; days and months "
                       "go by period.timezone, which is %s",
                       wy_zone_name(site->zone));
    return refuse_if(!log->has_timestamps, stated->node, "date_order", "the log's times are numbers", error);
}

static bool check_jobs(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                       const wy_log_tally *counts, GError **error)
{
    const int64_t *jobs = counts->jobs;
    bool has_cores =
        log->has_column[WY_LOG_CORES] || log->has_column[WY_LOG_ASKED_CORES] || log->has_column[WY_LOG_TRES];
    if (!refuse_if(!has_cores, stated->node, "cores_per_node", "the log has no column of cores", error) ||
        !refuse_if(!jobs[WY_JOBS_SIZED_BY_NODES], stated->node, "gpus_per_node",
                   "every job of the log has its GPUs or runs in a pool without", error) ||
        !refuse_if(stated->start_steady && !jobs[WY_JOBS_ON_TRACES], stated->node, "start_steady",
                   "no job of the log plays a trace", error))
        return false;
    if (!isnan(stated->cores_per_node) && !jobs[WY_JOBS_SIZED_BY_CORES])
        wy_result_warn(site->notes,
                       "jobs.log.cores_per_node is not used, as every job has its GPUs or nodes; to size jobs by "
                       "their cores, set jobs.log.columns.nodes to none");
    return true;
}

bool wy_log_refuse_idle_keys(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                             const wy_log_tally *counts, GError **error)
{
    /* A log that gives no job has a warning of its own, and shows too little. */
    return !counts->jobs[WY_JOBS_USED] || (check_units(stated, log, error) && check_times(site, stated, log, error) &&
                                           check_jobs(site, stated, log, counts, error));
}
