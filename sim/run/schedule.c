#include "sim/run/schedule.h"

bool wy_schedule_open_jobs(wy_schedule *schedule, const wy_site *site, GError **error)
{
    wy_job_source **jobs = schedule->jobs;
    for (const wy_demand *demand = site->demand; demand; demand = demand->next)
        if (!(*jobs++ = demand->open(demand, error)))
            return false;
    return true;
}

bool wy_schedule_open(wy_schedule *schedule, const wy_site *site, wy_csv *jobs_csv, GError **error)
{
    if (!wy_schedule_open_jobs(schedule, site, error))
        return false;
    wy_scheduler_spec spec = site->scheduler;
    spec.jobs = schedule->jobs;
    if (jobs_csv)
        spec.listener = wy_jobs_csv_begin(&schedule->rows, jobs_csv, site, schedule->jobs);
    spec.listener = wy_listed_jobs_begin(&schedule->listed, site, spec.listener);
    schedule->scheduler = wy_scheduler_new(&spec, error);
    return schedule->scheduler;
}

/* An overloaded fleet can leave far more jobs waiting than it ran. */
bool wy_schedule_finish(wy_schedule *schedule, const wy_progress *progress, GError **error)
{
    enum { JOBS_BETWEEN_REPORTS = 1 << 18 };
    while (!wy_scheduler_count_waiting(schedule->scheduler, JOBS_BETWEEN_REPORTS))
        if (progress->report && !progress->report(1, progress->data)) {
            g_set_error(error, WY_ERROR, WY_CANCELLED, "cancelled");
            return false;
        }
    return true;
}

void wy_schedule_clear(wy_schedule *schedule)
{
    wy_scheduler_free(schedule->scheduler);
    wy_listed_jobs_clear(&schedule->listed);
    wy_jobs_csv_clear(&schedule->rows);
    for (size_t i = 0; i < WY_MOST_TENANTS; i++)
        wy_job_source_free(schedule->jobs[i]);
}
