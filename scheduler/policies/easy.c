/* EASY backfill: first in, first out, but a job may pass a head if it cannot delay the start reserved for that. */
#include "core/simd.h"
#include "scheduler/policies/policy.h"
#include "scheduler/policies/reservation.h"
#include "scheduler/policies/short/paths.h"

/* Reservations hold until something is freed or a head changes. Until then no job before its view's `mark` can start.
 */
typedef struct {
    wy_reservation *reservations; /* one for each head that waits */
    size_t count, capacity;
    wy_tick first_start;
} easy;

static void *new_state(G_GNUC_UNUSED void *data)
{
    return g_new0(easy, 1);
}

static void free_state(void *state)
{
    g_free(((easy *)state)->reservations);
    g_free(state);
}

/* The first index from `from` on whose job passes the filter, or else one at or after the end. */
WY_VECTORIZED static size_t search(const wy_lane_view *view, size_t from, const wy_backfill_limits *limits)
{
    for (; from < view->end; from += WY_VIEW_PADDING) {
        const float *gpus = view->gpus + from, *milliwatts = view->milliwatts + from, *spans = view->spans + from;
        int first = WY_VIEW_PADDING;
#pragma omp simd reduction(min : first)
        for (int i = 0; i < WY_VIEW_PADDING; i++) {
            int fits = (gpus[i] <= limits->now.gpus) & (milliwatts[i] <= limits->now.milliwatts) &
                       ((spans[i] <= limits->later[0].span) |
                        ((gpus[i] <= limits->later[0].gpus) & (milliwatts[i] <= limits->later[0].milliwatts))) &
                       ((spans[i] <= limits->later[1].span) |
                        ((gpus[i] <= limits->later[1].gpus) & (milliwatts[i] <= limits->later[1].milliwatts)));
            int index = fits ? i : WY_VIEW_PADDING;
            first = MIN(first, index);
        }
        if (first < WY_VIEW_PADDING)
            return from + (size_t)first;
    }
    return from;
}

static inline bool has_gpus_for_any(const wy_dispatch *dispatch, const wy_job_lane *lane)
{
    for (uint64_t pools = lane->pools; pools;)
        if ((float)dispatch->resources.gpus[wy_take_first(&pools)].free >= lane->view.least_gpus)
            return true;
    return false;
}

static void seek(const easy *self, const wy_dispatch *dispatch, wy_job_lane *lane, size_t from)
{
    lane->cursor = lane->view.end;
    if (from >= lane->view.end || !has_gpus_for_any(dispatch, lane))
        return;
    wy_backfill_limits limits;
    wy_backfill_limits_of(dispatch, lane, self->reservations, self->count, &limits);
    float least_gpus = lane->view.least_gpus, least_span = lane->view.least_span;
    if (least_gpus <= limits.now.gpus && (least_span <= limits.later[0].span || least_gpus <= limits.later[0].gpus))
        lane->cursor = search(&lane->view, from, &limits);
}

static void reserve(easy *self, wy_queue *queue, wy_dispatch *dispatch)
{
    self->count = 0;
    if (!wy_reserve(&self->reservations, &self->capacity, queue->waiting_count)) {
        wy_chain_lacks_memory(&dispatch->runs.chain);
        return;
    }
    for (size_t i = 0; i < queue->lane_count; i++)
        queue->lanes[i]->view.mark = queue->lanes[i]->view.head;
    self->first_start = WY_NEVER;
    for (; self->count < queue->waiting_count; self->count++) {
        self->reservations[self->count] = wy_reserve_for(dispatch, &queue->waiting[self->count]);
        self->first_start = MIN(self->first_start, self->reservations[self->count].start);
        queue->waiting[self->count].lane->view.mark++;
    }
    queue->has_moved = false;
}

static wy_tick pass(void *state, wy_queue *queue, wy_dispatch *dispatch)
{
    easy *self = state;
    wy_queue_start_heads(queue, dispatch);
    /* A reservation can come due with nothing freed, when jobs outrun their limits. */
    queue->has_moved |= dispatch->has_freed || self->first_start <= dispatch->now;
    size_t in_view = 0;
    bool has_gpus = false;
    for (size_t i = 0; i < queue->lane_count; i++) {
        const wy_lane_view *view = &queue->lanes[i]->view;
        in_view += view->count;
        has_gpus |= has_gpus_for_any(dispatch, queue->lanes[i]);
        queue->has_moved |= view->count && view->mark <= view->head;
    }
    if (in_view <= queue->waiting_count || !has_gpus)
        return WY_NEVER;
    if (queue->has_moved)
        reserve(self, queue, dispatch);

    for (size_t i = 0; i < queue->lane_count; i++)
        seek(self, dispatch, queue->lanes[i], queue->lanes[i]->view.mark);
    for (wy_job_lane *lane; (lane = wy_queue_first_at_cursor(queue)); seek(self, dispatch, lane, lane->cursor + 1))
        if (wy_backfill(dispatch, &lane->view.jobs[lane->cursor], self->reservations, self->count)) {
            wy_view_remove(&lane->view, lane->cursor);
            queue->has_moved |= queue->lane_count > 1 || dispatch->rules.pauses_for_starts;
        }
    for (size_t i = 0; i < queue->lane_count; i++)
        queue->lanes[i]->view.mark = queue->lanes[i]->view.end;
    return WY_NEVER;
}

const wy_policy wy_easy = {.reads_limits = true,
                           .looks_behind = true,
                           .foresight = WY_SEES_RELEASES,
                           .pass = pass,
                           .short_path = wy_run_easy,
                           .new_state = new_state,
                           .free_state = free_state};
