/* What a head of the queue is promised under EASY backfill, and what that leaves for the jobs behind it. */
#pragma once

#include "scheduler/queue/queue.h"

/* A job that outlasts `start` must fit in what is spare then. An amount that the head does not wait for is INT64_MAX.
 */
typedef struct {
    wy_tick start; /* WY_NEVER if nothing is promised */
    int pool, tenant;
    int64_t spare_gpus, spare_milliwatts, spare_quota;
    int64_t quota_now; /* what its tenant's other jobs may take at once, and leave the head its quota */
    bool lacks_room;   /* it would be paused at once, so no job that pauses shed may take more */
} wy_reservation;

/* The head's earliest start after now, if every running job runs to its limit. */
wy_reservation wy_reserve_for(const wy_dispatch *dispatch, const wy_waiting_head *head);

/* Starts the job if it fits now and can delay no reservation, and takes what it needs from their spare amounts. Returns
 * whether it started. */
bool wy_backfill(wy_dispatch *dispatch, const wy_job *job, wy_reservation *reservations, size_t count);

typedef struct {
    float span, gpus, milliwatts;
} wy_backfill_limit;

/* A quick filter. A job cannot backfill if it needs more than `now`, or if for either of `later` its span is longer and
 * it needs more. A job that passes may still not fit. */
typedef struct {
    wy_backfill_limit now, later[2];
} wy_backfill_limits;

/* Sets the `limits` for the jobs of a lane. */
void wy_backfill_limits_of(const wy_dispatch *dispatch, const wy_job_lane *lane, const wy_reservation *reservations,
                           size_t count, wy_backfill_limits *limits);
