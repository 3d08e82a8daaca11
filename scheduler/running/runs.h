/* The jobs that have started, and all that can happen to them.
 *
 * A job to which nothing can happen is one placement and one event, and is then forgotten (start.h). Any other is a
 * wy_run, with a number from 1, from its first start to its last end. */
#pragma once

#include "scheduler/events.h"
#include "scheduler/figures/causes.h"
#include "scheduler/figures/job_stats.h"
#include "scheduler/running/run.h"

typedef struct {
    wy_chain chain;
    wy_resources *resources; /* these four are borrowed */
    wy_events *events;
    wy_job_stats *stats;
    wy_causes *causes;
    bool counts_power;       /* the amounts below are kept, for which a job must be a wy_run */
    wy_tick uncounted_until; /* no budget binds before this tick, so a job that ends sooner need not be counted */

    size_t level;                               /* of the cap */
    int64_t milliwatts[WY_MOST_CAP_LEVELS];     /* what the jobs that are not paused would count at each level */
    int64_t tenant_milliwatts[WY_MOST_TENANTS]; /* the same at the rules' pause_level */
    int64_t tenant_paused[WY_MOST_TENANTS];     /* jobs */
    int64_t paused_jobs, paused_gpus, capped_gpus;
    GArray *stopped;       /* of uint32_t: those that have to join the queue again */
    int64_t starts;        /* of all jobs, so far */
    int64_t doomed_jobs;   /* that will hardly ever get from one save to the next, or to their end, between failures */
    wy_tenancy *tenancies; /* a row for each tenant, with a place for each pool */
    wy_work *work;         /* the same, as wy_report_work() takes it */

    wy_run *items; /* the rest is private */
    uint32_t *roster_indices, *spare;
    size_t count, spare_count, capacity, index_capacity, spare_capacity;
} wy_runs;

/* Completes `runs`, of which all up to `uncounted_until` is set. */
void wy_runs_init(wy_runs *runs);
void wy_runs_clear(wy_runs *runs);

/* The run of that number. It moves when a job starts. */
static inline wy_run *wy_runs_at(const wy_runs *runs, uint32_t number)
{
    return &runs->items[number];
}

static inline wy_tenancy *wy_runs_tenancy(const wy_runs *runs, int tenant, int pool)
{
    return &runs->tenancies[(size_t)tenant * runs->chain.rules->fleet->pool_count + (size_t)pool];
}

/* For wy_start_job(): begins an attempt of a run, new or stopped, whose `need` is held. */
void wy_runs_start(wy_runs *runs, wy_tenancy *tenancy, const wy_job *job, const wy_allocation *need, wy_tick now);

/* Handles an event of the run. Returns whether the job finished, and gave back what it held. */
bool wy_runs_wake(wy_runs *runs, uint32_t number, wy_tick now);

/* Stops the job for WY_NODE_FAILS or WY_JOB_PREEMPTED. It loses its unsaved work, gives back what it held, and is added
 * to `stopped`. */
void wy_runs_stop(wy_runs *runs, uint32_t number, wy_cause cause, wy_tick now);

/* Pauses a job or lets it go on. The paused jobs of a roster must stay its last. A pause moves the job's limit. */
void wy_runs_pause(wy_runs *runs, uint32_t number, bool is_paused, wy_tick now);

/* Sets the level of the cap for all jobs. */
void wy_runs_cap(wy_runs *runs, size_t level, wy_tick now);

/* Places all jobs up to `now`. */
void wy_runs_place(wy_runs *runs, wy_tick now);

/* Records a job that is not running, at the period's end or when it is rejected, as in `pool` unless it ever ran. */
void wy_runs_record_unfinished(wy_runs *runs, const wy_job *job, wy_job_state state, int pool, wy_tick now);

/* At the period's end: records the jobs that still run. */
void wy_runs_finish(wy_runs *runs, wy_tick now);
