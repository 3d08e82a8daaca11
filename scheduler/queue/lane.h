/* A lane: the waiting jobs of one tenant for the same pools, in order. The queue is its lanes, merged.
 *
 * Jobs stay in their stream for as long as they can, so that a long queue takes no memory. A policy that looks behind
 * the head sees the first jobs in the lane's view. Between the two is the backlog, for jobs that were stopped or that
 * had to be sorted. */
#pragma once

#include <math.h>

#include "scheduler/arrivals.h"
#include "scheduler/dispatch.h"

/* The arrays of a view have so many more entries, so that a search may read a whole vector. */
enum { WY_VIEW_PADDING = 32 };

/* Most passes find that no job in view can start, so the least that each needs in any pool is kept in arrays of floats,
 * which are searched a vector at a time. Rounding keeps their order, so a search misses no job. A job that leaves
 * becomes a gap, marked by infinite GPUs, until the arrays are full and compacted. */
typedef struct {
    wy_job *jobs;
    float *gpus, *milliwatts, *spans;
    wy_tick *starts;              /* what a plan has reserved: WY_NEVER without a reservation, */
    wy_allocation *reserved;      /* and otherwise also this */
    size_t head, end, capacity;   /* indices in the arrays */
    size_t count, most;           /* jobs */
    float least_gpus, least_span; /* no job in view has less */
    size_t mark;                  /* an index for the policy, which moves with the jobs; 0 once one is put among them */
} wy_lane_view;

typedef struct {
    int tenant;
    int64_t priority;
    uint64_t pools;      /* all that any of its jobs may use */
    wy_arrivals *stream; /* borrowed; NULL if all its jobs are pushed */
    wy_ranking backlog;
    wy_lane_view view; /* its `most` is 0 if the policy sees only heads */

    size_t cursor;   /* for a pass: an index in the view, */
    bool has_waiter; /* and whether it has met a job that must wait */
} wy_job_lane;

void wy_lane_clear(wy_job_lane *lane);

/* The first job behind the view that has joined the queue by `now`, or NULL. */
static inline const wy_job *wy_lane_behind_view(const wy_job_lane *lane, wy_tick now)
{
    return lane->backlog.count ? wy_ranking_head(&lane->backlog)
           : lane->stream      ? wy_arrivals_due(lane->stream, now)
                               : NULL;
}

/* Removes that job. */
static inline void wy_lane_pop_behind_view(wy_job_lane *lane)
{
    if (lane->backlog.count)
        wy_ranking_pop(&lane->backlog);
    else
        wy_arrivals_next(lane->stream);
}

/* Brings the first jobs into view, a stopped one at its first place, and rejects those that can never fit. */
void wy_lane_fill_view(wy_job_lane *lane, wy_dispatch *dispatch);

static inline bool wy_view_is_gap(const wy_lane_view *view, size_t index)
{
    return view->gpus[index] == INFINITY;
}

/* Closes the gaps, and leaves half of the arrays free. */
void wy_view_make_room(wy_lane_view *view);

/* Lowers the view's least amounts to those at `index`. */
static inline void wy_view_note_least(wy_lane_view *view, size_t index)
{
    view->least_gpus = MIN(view->least_gpus, view->gpus[index]);
    view->least_span = MIN(view->least_span, view->spans[index]);
}

/* Fills a gap with a job and the least that it needs. */
static inline void wy_view_put(wy_lane_view *view, size_t index, const wy_job *job, int64_t gpus, int64_t milliwatts,
                               wy_tick span)
{
    view->jobs[index] = *job;
    view->gpus[index] = (float)gpus;
    view->milliwatts[index] = (float)milliwatts;
    view->spans[index] = (float)span;
    view->starts[index] = WY_NEVER;
    view->count++;
    wy_view_note_least(view, index);
}

/* Puts a job that needs no power behind all others, in a view that is not full. */
static inline void wy_view_append(wy_lane_view *view, const wy_job *job, int64_t gpus, wy_tick span)
{
    if (view->end == view->capacity)
        wy_view_make_room(view);
    wy_view_put(view, view->end++, job, gpus, 0, span);
}

/* Leaves a gap in place of a job. */
static inline void wy_view_remove(wy_lane_view *view, size_t index)
{
    view->gpus[index] = INFINITY;
    view->starts[index] = WY_NEVER;
    view->count--;
    while (view->head < view->end && wy_view_is_gap(view, view->head))
        view->head++;
}
