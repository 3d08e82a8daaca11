/* One run's scheduler, with the sources of its jobs and the rows of jobs.csv. */
#pragma once

#include "facility/load/load.h"
#include "sim/run/jobs_csv.h"
#include "sim/run/listed_jobs.h"

/* Zeroed, it may be cleared. */
typedef struct {
    wy_job_source *jobs[WY_MOST_TENANTS];
    wy_jobs_csv rows;
    wy_listed_jobs listed;
    wy_scheduler *scheduler;
} wy_schedule;

/* Opens only the sources, which fails wherever a run would refuse the jobs. */
bool wy_schedule_open_jobs(wy_schedule *schedule, const wy_site *site, GError **error);

/* Opens them and the scheduler. `jobs_csv` may be NULL. The schedule must not move afterwards. */
bool wy_schedule_open(wy_schedule *schedule, const wy_site *site, wy_csv *jobs_csv, GError **error);

/* Once the placements have been read: records the jobs that are left. It fails only if it is cancelled. */
bool wy_schedule_finish(wy_schedule *schedule, const wy_progress *progress, GError **error);

void wy_schedule_clear(wy_schedule *schedule);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_schedule, wy_schedule_clear)
