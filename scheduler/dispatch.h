/* What a policy works with: the fleet as it stands now, and the ways to start a job on it. */
#pragma once

#include "scheduler/control/steps.h"
#include "scheduler/running/start.h"

/* As a set of pools: all that a job may use. */
#define WY_ALL_POOLS UINT64_MAX

typedef struct {
    wy_tick now;
    bool has_freed;      /* a job ended or the capacity changed since the last pass */
    bool is_disturbed;   /* since then a node failed, a job was stopped or resumed, or the budget changed at notice */
    bool is_power_bound; /* in the last pass, a job had the GPUs to start but not the power */
    wy_rules rules;
    wy_resources resources;
    wy_runs runs; /* a pass ends the run by setting the `error` of its chain */

    uint64_t open_pools; /* of a job that is tied to none */
    wy_tick period_length;
} wy_dispatch;

/* A bit for each pool that the job may use. */
static inline uint64_t wy_dispatch_pools(const wy_dispatch *dispatch, const wy_job *job)
{
    return job->pool == WY_ANY_POOL ? dispatch->open_pools : wy_fleet_pools_for(dispatch->rules.fleet, job->pool);
}

/* What the job needs if it starts now in that pool. */
wy_allocation wy_dispatch_need(const wy_dispatch *dispatch, const wy_job *job, int pool);

/* What a job of a tenant among the rules' `pauses_for_starts` must also find in wy_steps_room(). */
static inline int64_t wy_dispatch_unpaused_need(const wy_dispatch *dispatch, const wy_job *job,
                                                const wy_allocation *need)
{
    return wy_job_milliwatts(&dispatch->rules, job, need->pool, need->gpus)[dispatch->rules.pause_level];
}

/* Whether the job can start now on `need`, and keep it until its limit. */
bool wy_dispatch_fits(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need);

/* The first tick from `from` on at which the running jobs' limits leave the GPUs and the power for `need`, or WY_NEVER.
 * The policy must see releases. */
wy_tick wy_dispatch_first_fit(const wy_dispatch *dispatch, const wy_allocation *need, wy_tick from);

/* Whether the job could still start if it had the fleet to itself. If not, it is recorded as rejected. */
bool wy_dispatch_admit(wy_dispatch *dispatch, const wy_job *job);

/* For a head of the queue. Starts the job in the first of `pools` where it fits, or else in the first where pre-empting
 * lets it, or rejects it if it can never fit any more. Returns false if it must keep waiting, and then sets
 * `*waits_for` to those of `pools` that it could fit later, and in which its quota is not what it lacks. */
bool wy_dispatch_start(wy_dispatch *dispatch, const wy_job *job, uint64_t pools, uint64_t *waits_for);

/* Starts the job even if that overbooks the nodes or the budget. */
void wy_dispatch_force(wy_dispatch *dispatch, const wy_job *job);

/* For the scheduler: records a job as still in the queue at the period's end. */
void wy_dispatch_leave_waiting(wy_dispatch *dispatch, const wy_job *job);
