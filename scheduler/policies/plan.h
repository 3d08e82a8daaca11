/* The reservations of conservative backfill, which a view keeps for each of its jobs. The policy must see a plan. */
#pragma once

#include "scheduler/queue/queue.h"

/* Reserves the earliest start from now on that delays no other reservation, in the first pool that has it. The job gets
 * none if it could not start within WY_REJECT_HORIZON of the period's end. Any that it had is given up first. If that
 * start is now, it does as wy_plan_start(), and returns the same. */
bool wy_plan_reserve(wy_dispatch *dispatch, wy_lane_view *view, size_t index);

/* Gives up the job's reservation, if it has one. */
void wy_plan_cancel(wy_dispatch *dispatch, wy_lane_view *view, size_t index);

/* Starts the job on its reservation, which is for now, and removes it from the view. Returns false if it does not
 * really fit now, as when a job has outrun its limit. */
bool wy_plan_start(wy_dispatch *dispatch, wy_lane_view *view, size_t index);

/* The first of the lane's planned jobs from the index `from` on that could start now in the pool of its reservation,
 * and delay no other; or else an index at or after the view's `mark`. It is far quicker than planning each again. */
size_t wy_plan_next_starter(const wy_dispatch *dispatch, const wy_job_lane *lane, size_t from);

/* The earliest start after `after` that is reserved in the view, or WY_NEVER. */
wy_tick wy_plan_next_start(const wy_lane_view *view, wy_tick after);
