#include "scheduler/policies/short/paths.h"

/* Returns the GPUs that come free. */
static inline int64_t end_jobs(wy_runs *runs, wy_tick now)
{
    int64_t gpus = 0;
    for (const wy_event *end; (end = wy_events_pop(runs->events, now));) {
        gpus += end->allocation.gpus;
        wy_causes_add(runs->causes, WY_JOB_ENDS, -end->watts);
    }
    return gpus;
}

/* Starts jobs of the present batch of arrivals, from its head on, until one can never fit or the clock reaches `until`.
 * Returns the first that is left. */
static const wy_job *start_jobs(const wy_arrivals *arrivals, wy_dispatch *dispatch, wy_tick until)
{
    wy_runs *runs = &dispatch->runs;
    const wy_hardware *node = &dispatch->rules.fleet->pools[0].hardware;
    wy_timeline *pool = &dispatch->resources.gpus[0];
    const wy_job *job = arrivals->head;
    wy_tick now = dispatch->now;
    int64_t free = pool->free;
    do {
        wy_tick joins = wy_job_joins(job);
        int64_t gpus = wy_job_gpus_on(job, node);
        while (joins > now || (gpus > free && gpus <= pool->least_ahead)) {
            wy_causes_end_tick(runs->causes, now);
            now = wy_events_advance(runs->events, joins > now ? MIN(joins, until) : until);
            if (now == until)
                break;
            free += end_jobs(runs, now);
        }
        if (now == until || gpus > free || !wy_place_whole_job(runs, runs->tenancies, job, &(wy_allocation){gpus}, now))
            break;
        free -= gpus;
    } while (++job < arrivals->end);
    dispatch->now = now;
    pool->free = free;
    return job;
}

void wy_run_fifo(wy_queue *queue, wy_dispatch *dispatch, wy_tick until)
{
    wy_arrivals *arrivals = queue->streams;
    wy_runs *runs = &dispatch->runs;
    if (dispatch->now < until)
        dispatch->resources.gpus[0].free += end_jobs(runs, dispatch->now);
    while (dispatch->now < until) {
        const wy_job *left = start_jobs(arrivals, dispatch, until);
        if (runs->chain.error)
            return;
        if (dispatch->now < until && left < arrivals->end)
            wy_runs_record_unfinished(runs, left++, WY_REJECTED, 0, dispatch->now);
        if (left > arrivals->head) {
            arrivals->head = left - 1;
            wy_arrivals_next(arrivals);
        }
    }
}
