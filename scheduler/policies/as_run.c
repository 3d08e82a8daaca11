/* No scheduling at all: each job starts when its log says it did, or on arrival if the log does not say. */
#include "scheduler/policies/policy.h"
#include "scheduler/policies/ranking.h"

static wy_tick start_of(const wy_job *job)
{
    return job->recorded_start == WY_NEVER ? job->submit : job->recorded_start;
}

static wy_tick pass(void *queue, wy_dispatch *dispatch)
{
    for (const wy_job *job; (job = wy_dispatch_arrival(dispatch)); wy_arrivals_next(&dispatch->arrivals))
        if (!wy_ranking_push(queue, job, start_of(job)))
            dispatch->is_out_of_memory = true;
    const wy_job *head;
    while ((head = wy_ranking_head(queue)) && start_of(head) <= dispatch->now) {
        wy_dispatch_force(dispatch, head);
        wy_ranking_pop(queue);
    }
    return head ? start_of(head) : WY_NEVER;
}

const wy_policy wy_as_run = {.ignores_capacity = true,
                             .new_queue = wy_ranking_new,
                             .free_queue = wy_ranking_free,
                             .pass = pass,
                             .take = wy_ranking_take};
