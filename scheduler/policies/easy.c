/* EASY backfill: first in, first out, but a job may pass the head if it cannot delay the start reserved for the head.
 */
#include <math.h>

#include "core/simd.h"
#include "scheduler/policies/policy.h"

enum { STRIDE = 32 };

/* The queue holds the head and the `depth` jobs behind it. Most passes find that none of them can start, so what each
 * needs is kept in arrays of floats, which are searched a vector at a time. Rounding keeps their order, so the search
 * misses no job. A job that leaves becomes a gap, marked by infinite GPUs, until the arrays are full and compacted. */
typedef struct {
    wy_job *jobs;
    float *gpus, *milliwatts, *limits;
    size_t head, end, capacity; /* indices in the arrays */
    size_t count, most;         /* jobs */
    size_t passed_over;         /* no job before this index can start until something is freed; 0 after that */
    wy_reservation reservation;
} easy;

static void *new_queue(size_t depth)
{
    easy *self = g_new0(easy, 1);
    self->most = depth + 1;
    self->capacity = self->most + self->most / 4 + 1;
    size_t length = self->capacity + STRIDE;
    self->jobs = g_new(wy_job, length);
    self->gpus = g_new0(float, 3 * length);
    self->milliwatts = self->gpus + length;
    self->limits = self->milliwatts + length;
    return self;
}

static void free_queue(void *queue)
{
    easy *self = queue;
    g_free(self->jobs);
    g_free(self->gpus);
    g_free(self);
}

static void close_gaps(easy *self)
{
    size_t kept = 0, passed_over = 0;
    for (size_t i = self->head; i < self->end; i++) {
        bool is_job = self->gpus[i] < INFINITY;
        self->jobs[kept] = self->jobs[i];
        self->gpus[kept] = self->gpus[i];
        self->milliwatts[kept] = self->milliwatts[i];
        self->limits[kept] = self->limits[i];
        kept += is_job;
        passed_over += is_job & (i < self->passed_over);
    }
    self->head = 0;
    self->end = kept;
    self->passed_over = passed_over;
}

static void take_arrivals(easy *self, wy_dispatch *dispatch)
{
    for (const wy_job *job; self->count < self->most && (job = wy_dispatch_arrival(dispatch));
         wy_arrivals_next(&dispatch->arrivals)) {
        if (!wy_dispatch_admit(dispatch, job))
            continue;
        if (self->end == self->capacity)
            close_gaps(self);
        wy_resources need = wy_dispatch_least_need(dispatch, job);
        self->jobs[self->end] = *job;
        self->gpus[self->end] = (float)need.gpus;
        self->milliwatts[self->end] = (float)need.milliwatts;
        self->limits[self->end++] = (float)job->limit;
        self->count++;
    }
}

static void remove_at(easy *self, size_t index)
{
    self->gpus[index] = INFINITY;
    self->count--;
    while (self->head < self->end && self->gpus[self->head] == INFINITY)
        self->head++;
}

/* The first index from `from` on whose job passes the filter `available`, or else one at or after the end. */
WY_VECTORIZED static size_t search(const easy *self, size_t from, const wy_backfill_limits *available)
{
    float gpus = (float)available->now.gpus, milliwatts = (float)available->now.milliwatts;
    float spans[2], later_gpus[2], later_milliwatts[2];
    for (int i = 0; i < 2; i++) {
        spans[i] = (float)available->later[i].span;
        later_gpus[i] = (float)available->later[i].after.gpus;
        later_milliwatts[i] = (float)available->later[i].after.milliwatts;
    }
    for (; from < self->end; from += STRIDE) {
        const float *own_gpus = self->gpus + from, *own_milliwatts = self->milliwatts + from,
                    *limits = self->limits + from;
        int first = STRIDE;
#pragma omp simd reduction(min : first)
        for (int i = 0; i < STRIDE; i++) {
            int fits = (own_gpus[i] <= gpus) & (own_milliwatts[i] <= milliwatts) &
                       ((limits[i] <= spans[0]) |
                        ((own_gpus[i] <= later_gpus[0]) & (own_milliwatts[i] <= later_milliwatts[0]))) &
                       ((limits[i] <= spans[1]) |
                        ((own_gpus[i] <= later_gpus[1]) & (own_milliwatts[i] <= later_milliwatts[1])));
            int index = fits ? i : STRIDE;
            first = MIN(first, index);
        }
        if (first < STRIDE)
            return from + (size_t)first;
    }
    return from;
}

static void backfill(easy *self, wy_dispatch *dispatch)
{
    wy_backfill_limits available = wy_dispatch_backfill_limits(dispatch, &self->reservation);
    for (size_t i = self->passed_over; available.now.gpus > 0 && (i = search(self, i, &available)) < self->end; i++) {
        if (wy_dispatch_backfill(dispatch, &self->jobs[i], &self->reservation)) {
            remove_at(self, i);
            available = wy_dispatch_backfill_limits(dispatch, &self->reservation);
        }
    }
    self->passed_over = self->end;
}

static wy_tick pass(void *queue, wy_dispatch *dispatch)
{
    easy *self = queue;
    take_arrivals(self, dispatch);
    /* A reservation can come due with nothing freed, when jobs outrun their limits. */
    if (dispatch->has_freed || self->reservation.start <= dispatch->now)
        self->passed_over = 0;
    while (self->count && wy_dispatch_start(dispatch, &self->jobs[self->head])) {
        remove_at(self, self->head);
        self->passed_over = 0;
        take_arrivals(self, dispatch);
    }
    if (self->count < 2)
        return WY_NEVER;
    if (!self->passed_over) {
        self->reservation = wy_dispatch_reserve(dispatch, &self->jobs[self->head]);
        self->passed_over = self->head + 1;
    }
    backfill(self, dispatch);
    return WY_NEVER;
}

static bool take(void *queue, wy_job *job)
{
    easy *self = queue;
    if (!self->count)
        return false;
    *job = self->jobs[self->head];
    remove_at(self, self->head);
    return true;
}

const wy_policy wy_easy = {.reads_limits = true,
                           .reserves = true,
                           .pass = pass,
                           .new_queue = new_queue,
                           .free_queue = free_queue,
                           .take = take};
