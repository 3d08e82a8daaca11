/* The jobs that wait. Their order is by priority, then by the policy's rank, then by when they joined, then by tenant
 * and by input. A stopped job keeps its place. */
#pragma once

#include "scheduler/queue/lane.h"

/* Sorts jobs of one priority: the lower goes first. */
typedef wy_tick wy_job_rank(const wy_job *job);

/* The head of a lane that could not start. */
typedef struct {
    wy_job_lane *lane;
    uint64_t waits_for; /* as wy_dispatch_start() sets it */
} wy_waiting_head;

typedef struct {
    wy_job_rank *rank; /* NULL for the order of arrival; with one, there are no views */
    size_t in_view;    /* the most jobs of each lane */
    bool is_by_pool;   /* a head that waits holds up only the pools that it waits for */
    bool admits_all;

    wy_arrivals *streams; /* one for each tenant */
    size_t stream_count;
    wy_job_lane **lanes;
    size_t lane_count;
    wy_waiting_head *waiting; /* in order, after wy_queue_start_heads() */
    size_t waiting_count;
    bool has_moved; /* a head has left, since the policy last cleared this */

    wy_job_lane **lanes_by_tie; /* private */
} wy_queue;

/* Completes `queue`, of which the first four fields are set. It borrows a source for each tenant. `reads_limits` is the
 * policy's. */
void wy_queue_init(wy_queue *queue, const wy_dispatch *dispatch, wy_job_source *const *sources, bool reads_limits);
void wy_queue_clear(wy_queue *queue);

/* Whether new jobs cannot wait in their streams. */
static inline bool wy_queue_sorts_arrivals(const wy_queue *queue)
{
    return queue->rank || queue->is_by_pool;
}

/* The slow path of wy_queue_gather(). */
void wy_queue_take_in(wy_queue *queue, wy_dispatch *dispatch);

/* Takes in the jobs that were stopped, and the new ones that cannot wait in their streams. */
static inline void wy_queue_gather(wy_queue *queue, wy_dispatch *dispatch)
{
    if (dispatch->runs.stopped->len || wy_queue_sorts_arrivals(queue))
        wy_queue_take_in(queue, dispatch);
}

/* When the next job joins after `now`, leaving out streams in which one already waits; or WY_NEVER. */
static inline wy_tick wy_queue_next_arrival(const wy_queue *queue, wy_tick now)
{
    wy_tick next = WY_NEVER;
    for (size_t i = 0; i < queue->stream_count; i++) {
        wy_tick joins = wy_job_joins(queue->streams[i].head);
        next = joins > now ? MIN(next, joins) : next;
    }
    return next;
}

/* Whether job `a` of one lane comes before job `b` of another. */
bool wy_queue_precedes(const wy_queue *queue, const wy_job_lane *a_lane, const wy_job *a, const wy_job_lane *b_lane,
                       const wy_job *b);

/* The pools that stay open to later jobs, of those that are `open`, once a head waits for some. */
static inline uint64_t wy_queue_still_open(const wy_queue *queue, uint64_t open, uint64_t waits_for)
{
    return waits_for && !queue->is_by_pool ? 0 : open & ~waits_for;
}

/* Starts jobs in order, with pre-emption, for as long as no head that waits holds them up. A head that lacks only its
 * quota holds up only its lane. */
void wy_queue_start_heads(wy_queue *queue, wy_dispatch *dispatch);

/* Of the lanes whose `cursor` is within their view, the one whose job there comes first; or NULL. */
wy_job_lane *wy_queue_first_at_cursor(const wy_queue *queue);

/* At the period's end: records the jobs as waiting, but only up to `most` of those in streams. Returns true if none is
 * left. */
bool wy_queue_leave_waiting(wy_queue *queue, wy_dispatch *dispatch, size_t most);
