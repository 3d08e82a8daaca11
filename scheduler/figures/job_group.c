#include "scheduler/figures/job_group.h"

#include <math.h>

const char *const wy_job_state_names[] = {"finished", "running", "waiting", "rejected"};

const wy_term wy_job_group_terms[] = {
    {"jobs.by_tenant.*.submitted", "jobs", "Jobs submitted, *", "jobs.submitted of one tenant."},
    {"jobs.by_tenant.*.finished", "jobs", "Jobs finished, *", "jobs.finished of one tenant."},
    {"jobs.by_tenant.*.running", "jobs", "Jobs still running, *", "jobs.running of one tenant."},
    {"jobs.by_tenant.*.waiting", "jobs", "Jobs still waiting, *", "jobs.waiting of one tenant."},
    {"jobs.by_tenant.*.rejected", "jobs", "Jobs rejected, *", "jobs.rejected of one tenant."},
    {"jobs.by_tenant.*.gpu_hours", "GPU-h", "GPU-hours submitted, *", "jobs.gpu_hours of one tenant."},
    {"jobs.by_tenant.*.queued_share", "1", "Jobs that waited, *", "jobs.queued_share of one tenant."},
    {"jobs.by_tenant.*.mean_wait_h", "h", "Mean wait, *", "jobs.mean_wait_h of one tenant."},
    {"jobs.by_tenant.*.mean_wait_queued_h", "h", "Mean wait of jobs that waited, *",
     "jobs.mean_wait_queued_h of one tenant."},
    {"jobs.by_tenant.*.p95_wait_h", "h", "95th percentile wait, *", "jobs.p95_wait_h of one tenant."},
    {"jobs.by_tenant.*.max_wait_h", "h", "Longest wait, *", "jobs.max_wait_h of one tenant."},
    {"jobs.by_pool.*.submitted", "jobs", "Jobs submitted, *",
     "jobs.submitted of one pool. A job that never started counts in the first that it may use."},
    {"jobs.by_pool.*.finished", "jobs", "Jobs finished, *", "jobs.finished of one pool."},
    {"jobs.by_pool.*.running", "jobs", "Jobs still running, *", "jobs.running of one pool."},
    {"jobs.by_pool.*.waiting", "jobs", "Jobs still waiting, *", "jobs.waiting of one pool."},
    {"jobs.by_pool.*.rejected", "jobs", "Jobs rejected, *", "jobs.rejected of one pool."},
    {"jobs.by_pool.*.gpu_hours", "GPU-h", "GPU-hours submitted, *", "jobs.gpu_hours of one pool."},
    {"jobs.by_pool.*.queued_share", "1", "Jobs that waited, *", "jobs.queued_share of one pool."},
    {"jobs.by_pool.*.mean_wait_h", "h", "Mean wait, *", "jobs.mean_wait_h of one pool."},
    {"jobs.by_pool.*.mean_wait_queued_h", "h", "Mean wait of jobs that waited, *",
     "jobs.mean_wait_queued_h of one pool."},
    {"jobs.by_pool.*.p95_wait_h", "h", "95th percentile wait, *", "jobs.p95_wait_h of one pool."},
    {"jobs.by_pool.*.max_wait_h", "h", "Longest wait, *", "jobs.max_wait_h of one pool."},
    {0},
};

static double mean_hours(double ticks, int64_t jobs)
{
    return jobs ? ticks / (double)jobs / WY_HOUR : NAN;
}

double wy_waits_mean_h(wy_waits waits)
{
    return mean_hours(waits.sum, waits.jobs);
}

void wy_report_waits(wy_waits all, const wy_histogram *histogram, const char *prefix, wy_result *result)
{
    const char *none = "no job was accepted";
    wy_result_set_or(result, all.jobs ? (double)all.queued / (double)all.jobs : NAN, none, "%s.queued_share", prefix);
    wy_result_set_or(result, wy_waits_mean_h(all), none, "%s.mean_wait_h", prefix);
    wy_result_set_or(result, mean_hours(all.sum, all.queued), "no job waited", "%s.mean_wait_queued_h", prefix);
    wy_result_set_or(result, wy_histogram_quantile(histogram, 0.95) / WY_HOUR, none, "%s.p95_wait_h", prefix);
    wy_result_set_or(result, all.jobs ? wy_hours(all.longest) : NAN, none, "%s.max_wait_h", prefix);
}

int64_t wy_job_group_submitted(const wy_job_group *group)
{
    const int64_t *states = group->states;
    return states[WY_FINISHED] + states[WY_RUNNING] + states[WY_WAITING] + states[WY_REJECTED];
}

void wy_job_group_report(const wy_job_group *group, const char *prefix, wy_result *result)
{
    wy_result_set_count(result, wy_job_group_submitted(group), "%s.submitted", prefix);
    for (wy_job_state state = WY_FINISHED; state <= WY_REJECTED; state++)
        wy_result_set_count(result, group->states[state], "%s.%s", prefix, wy_job_state_names[state]);
    wy_result_set(result, group->gpu_ticks / WY_HOUR, "%s.gpu_hours", prefix);
    wy_report_waits(group->waits, &group->histogram, prefix, result);
}
