/* The policies in which nothing passes the head of the queue: first in, first out, and shortest limit first. */
#include "scheduler/policies/policy.h"
#include "scheduler/policies/short/paths.h"

static wy_tick pass(G_GNUC_UNUSED void *state, wy_queue *queue, wy_dispatch *dispatch)
{
    wy_queue_start_heads(queue, dispatch);
    return WY_NEVER;
}

static wy_tick limit_of(const wy_job *job)
{
    return job->limit;
}

const wy_policy wy_fifo = {.pass = pass, .short_path = wy_run_fifo};
const wy_policy wy_sjf = {.reads_limits = true, .rank = limit_of, .pass = pass};
