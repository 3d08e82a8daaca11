/* What a policy works with: the fleet as it stands now, and the ways to start a job on it. */
#pragma once

#include "scheduler/arrivals.h"
#include "scheduler/events.h"
#include "scheduler/fleet.h"
#include "scheduler/job_stats.h"
#include "scheduler/placement.h"
#include "scheduler/timeline.h"

/* A job that could not start even this long after the period's end can never fit. A week holds every hour that a
 * recurring budget has. */
#define WY_REJECT_HORIZON WY_WEEK
/* The most that one job counts against the budget (100 GW), so that sums cannot overflow. */
#define WY_MOST_MILLIWATTS 1e14

/* Whether a job counts against the power budget at its trace's peak or at its mean. */
typedef enum { WY_BY_PEAK, WY_BY_MEAN } wy_power_rule;

/* The start reserved for the head of the queue, and the resources that stay free for other jobs while it runs. */
typedef struct {
    wy_tick start; /* WY_NEVER if nothing is promised */
    int pool;
    int64_t spare_gpus, spare_milliwatts;
} wy_reservation;

typedef struct {
    wy_tick now;
    bool has_freed;      /* a job ended or the capacity changed since the last pass */
    bool is_power_bound; /* in the last pass, a job had the GPUs to start but not the power */
    bool is_out_of_memory;
    wy_arrivals arrivals;

    const wy_fleet *fleet; /* the rest belongs to the scheduler */
    uint64_t open_pools;   /* a bit for each that takes jobs */
    wy_tick period_length;
    wy_timeline gpus[WY_MOST_POOLS];
    wy_timeline power; /* the budget less the idle fleet, in mW */
    bool has_budget;
    wy_power_rule power_rule;
    wy_events *events;
    wy_job_stats *stats;
    wy_placements *placements;
} wy_dispatch;

/* The first job that has arrived and is not yet taken, or NULL. */
static inline const wy_job *wy_dispatch_arrival(const wy_dispatch *dispatch)
{
    return dispatch->arrivals.head->submit <= dispatch->now ? dispatch->arrivals.head : NULL;
}

/* Whether the job could still start if it had the fleet to itself. If not, it is recorded as rejected. */
bool wy_dispatch_admit(wy_dispatch *dispatch, const wy_job *job);

/* Starts the job in the first pool where it fits until its limit, or rejects it if it can never fit any more.
 * Returns false if it must keep waiting. */
bool wy_dispatch_start(wy_dispatch *dispatch, const wy_job *job);

/* Starts the job even if that overbooks the nodes or the budget. */
void wy_dispatch_force(wy_dispatch *dispatch, const wy_job *job);

/* Finds the job's earliest start after now, if every running job runs to its limit. The policy must set `reserves`. */
wy_reservation wy_dispatch_reserve(const wy_dispatch *dispatch, const wy_job *job);

/* Starts the job if it fits now and cannot delay the reservation, and takes what it needs from the reservation's spare
 * resources. Returns whether it started. */
bool wy_dispatch_backfill(wy_dispatch *dispatch, const wy_job *job, wy_reservation *reservation);

/* An amount of both resources, for a policy to pass quickly over the jobs that cannot start. */
typedef struct {
    int64_t gpus, milliwatts;
} wy_resources;

/* The least that a job takes in any pool. */
wy_resources wy_dispatch_least_need(const wy_dispatch *dispatch, const wy_job *job);

/* A quick filter for backfill. A job cannot start if it needs more than `now`, or if for either of `later` its limit is
 * longer than `span` and it needs more than `after`. A job that passes may still not fit. */
typedef struct {
    wy_resources now;
    struct {
        wy_tick span;
        wy_resources after;
    } later[2];
} wy_backfill_limits;

wy_backfill_limits wy_dispatch_backfill_limits(const wy_dispatch *dispatch, const wy_reservation *reservation);

/* For the scheduler: gives back the allocation of a job that has ended. */
static inline void wy_dispatch_release(wy_dispatch *dispatch, const wy_allocation *allocation)
{
    wy_timeline_hold(&dispatch->gpus[allocation->pool], allocation->until, -allocation->gpus);
    if (dispatch->has_budget)
        wy_timeline_hold(&dispatch->power, allocation->until, -allocation->milliwatts);
    dispatch->has_freed = true;
}

/* For the scheduler: records a job as still in the queue at the period's end. */
void wy_dispatch_leave_waiting(wy_dispatch *dispatch, const wy_job *job);
