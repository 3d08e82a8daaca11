/* The counts and waits of a group of jobs: all of them, a tenant's or a pool's. */
#pragma once

#include "core/result.h"
#include "core/statistics.h"

typedef enum { WY_FINISHED, WY_RUNNING, WY_WAITING, WY_REJECTED } wy_job_state;
/* "finished", "running", "waiting", "rejected" */
extern const char *const wy_job_state_names[];

typedef struct {
    int64_t jobs, queued;
    wy_tick longest;
    double sum;
} wy_waits;

/* Counts one wait. */
static inline void wy_waits_add(wy_waits *waits, wy_tick wait)
{
    *waits =
        (wy_waits){waits->jobs + 1, waits->queued + (wait > 0), MAX(waits->longest, wait), waits->sum + (double)wait};
}

/* NAN if there are none. */
double wy_waits_mean_h(wy_waits waits);

/* Sets `queued_share` and the figures of the waits under `prefix`. */
void wy_report_waits(wy_waits all, const wy_histogram *histogram, const char *prefix, wy_result *result);

/* Zeroed, it is empty. */
typedef struct {
    int64_t states[WY_REJECTED + 1];
    double gpu_ticks;
    wy_waits waits;
    wy_histogram histogram;
} wy_job_group;

/* Describes the figures by tenant and by pool. */
extern const wy_term wy_job_group_terms[];

/* Counts one job. The wait of a rejected one is ignored. */
static inline void wy_job_group_add(wy_job_group *group, wy_job_state state, double gpu_ticks, wy_tick wait)
{
    group->states[state]++;
    group->gpu_ticks += gpu_ticks;
    if (state == WY_REJECTED)
        return;
    wy_waits_add(&group->waits, wait);
    wy_histogram_add(&group->histogram, wait);
}

/* Its jobs in all states. */
int64_t wy_job_group_submitted(const wy_job_group *group);

/* Sets its counts and waits under `prefix`. */
void wy_job_group_report(const wy_job_group *group, const char *prefix, wy_result *result);
