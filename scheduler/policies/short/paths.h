/* Short paths: the scheduler's whole loop for the commonest run, in which one tenant's jobs run on one pool that never
 * changes, with no budget or quota, and nothing can happen to a job once it has started. Each gives the same results as
 * the general loop under its policy, in less than half the time. */
#pragma once

#include "scheduler/queue/queue.h"

/* Whether a run whose clock has just started is of that kind. */
static inline bool wy_has_short_path(const wy_dispatch *dispatch)
{
    const wy_resources *resources = &dispatch->resources;
    return dispatch->rules.tenants.count == 1 && resources->pool_count == 1 && resources->next_change == WY_NEVER &&
           !resources->nodes_fall && !resources->has_budget && !resources->quota_tenants &&
           !dispatch->runs.counts_power && dispatch->runs.tenancies->are_whole;
}

/* Each runs every tick before `until`. */
void wy_run_fifo(wy_queue *queue, wy_dispatch *dispatch, wy_tick until);
void wy_run_easy(wy_queue *queue, wy_dispatch *dispatch, wy_tick until);
