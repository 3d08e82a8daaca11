/* A policy decides which of the waiting jobs start. It plans on their limits, never on their run times. */
#pragma once

#include "scheduler/policies/list.h"
#include "scheduler/queue/queue.h"

struct wy_policy {
    bool reads_limits;     /* every job needs a limit; otherwise only where the capacity can fall */
    bool reads_power;      /* the runs count their power, also without a budget */
    bool ignores_capacity; /* it starts jobs that do not fit, so none is rejected */
    bool looks_behind;     /* each lane has a view of its head and the `backfill_depth` jobs behind it */
    wy_foresight foresight;
    wy_job_rank *rank; /* NULL for the order of arrival */

    /* One scheduling pass, after the queue has gathered its jobs. A job that arrives behind one that is left in its
     * stream triggers no pass. Returns the tick at which it needs a pass even if nothing else happens, or WY_NEVER. */
    wy_tick (*pass)(void *state, wy_queue *queue, wy_dispatch *dispatch);

    /* Stands in for the loop and all passes where it can; see short/paths.h. It may be NULL. */
    void (*short_path)(wy_queue *queue, wy_dispatch *dispatch, wy_tick until);

    /* NULL in a policy that keeps nothing between passes. `data` is the scheduler's `policy_data`. */
    void *(*new_state)(void *data);
    void (*free_state)(void *state);
    /* At the period's end: returns to their lanes any jobs that the policy has taken out of them. It may be NULL. */
    void (*give_back)(void *state, wy_dispatch *dispatch);
};
