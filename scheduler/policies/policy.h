/* A policy owns the queue and decides which jobs start. It plans on their limits, never on their run times. */
#pragma once

#include "scheduler/dispatch.h"

typedef struct {
    bool reads_limits;     /* every job needs a limit; otherwise only where the capacity can fall */
    bool reserves;         /* it calls wy_dispatch_reserve */
    bool ignores_capacity; /* it starts jobs that do not fit, so none is rejected */

    /* One scheduling pass: takes arrivals into the queue, and starts jobs. It may leave arrivals in their stream, and
     * while it does, new arrivals trigger no pass. Returns the tick at which it needs a pass even if nothing else
     * happens, or WY_NEVER. */
    wy_tick (*pass)(void *queue, wy_dispatch *dispatch);

    /* The rest is NULL in a policy that keeps no queue. A pass looks at no more than `depth` jobs behind the head. */
    void *(*new_queue)(size_t depth);
    void (*free_queue)(void *queue);
    /* Removes any one job, at the period's end. False once there is none. */
    bool (*take)(void *queue, wy_job *job);
} wy_policy;

extern const wy_policy wy_fifo, wy_easy, wy_sjf, wy_as_run;
