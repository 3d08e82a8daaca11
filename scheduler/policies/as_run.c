/* No scheduling at all: each job starts when its log says it did, or on arrival if the log does not say. */
#include "scheduler/policies/policy.h"

static wy_tick start_of(const wy_job *job)
{
    return job->recorded_start == WY_NEVER ? job->submit : job->recorded_start;
}

static wy_tick pass(G_GNUC_UNUSED void *state, wy_queue *queue, wy_dispatch *dispatch)
{
    wy_tick next = WY_NEVER;
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_ranking *jobs = &queue->lanes[i]->backlog;
        const wy_job *head;
        for (; (head = wy_ranking_head(jobs)) && start_of(head) <= dispatch->now; wy_ranking_pop(jobs))
            wy_dispatch_force(dispatch, head);
        next = head ? MIN(next, start_of(head)) : next;
    }
    return next;
}

const wy_policy wy_as_run = {.ignores_capacity = true, .rank = start_of, .pass = pass};
