#include "scheduler/queue/lane.h"

#include <string.h>

void wy_lane_clear(wy_job_lane *lane)
{
    wy_ranking_clear(&lane->backlog);
    g_free(lane->view.jobs);
    g_free(lane->view.gpus);
    g_free(lane->view.milliwatts);
    g_free(lane->view.spans);
    g_free(lane->view.starts);
    g_free(lane->view.reserved);
}

static inline void move(wy_lane_view *view, size_t to, size_t from)
{
    view->jobs[to] = view->jobs[from];
    view->gpus[to] = view->gpus[from];
    view->milliwatts[to] = view->milliwatts[from];
    view->spans[to] = view->spans[from];
    view->starts[to] = view->starts[from];
    if (view->starts[from] != WY_NEVER)
        view->reserved[to] = view->reserved[from];
}

static float *grown(float *amounts, size_t count, size_t length)
{
    amounts = g_renew(float, amounts, length);
    memset(amounts + count, 0, (length - count) * sizeof *amounts);
    return amounts;
}

void wy_view_make_room(wy_lane_view *view)
{
    size_t kept = 0, mark = 0;
    view->least_gpus = view->least_span = INFINITY;
    for (size_t i = view->head; i < view->end; i++) {
        if (wy_view_is_gap(view, i))
            continue;
        wy_view_note_least(view, i);
        move(view, kept++, i);
        mark += i < view->mark;
    }
    view->head = 0;
    view->end = kept;
    view->mark = mark;
    if (view->capacity > 2 * kept)
        return;
    view->capacity = MIN(3 * kept + WY_VIEW_PADDING, 2 * view->most + 1);
    size_t length = view->capacity + WY_VIEW_PADDING;
    view->jobs = g_renew(wy_job, view->jobs, length);
    view->gpus = grown(view->gpus, kept, length);
    view->milliwatts = grown(view->milliwatts, kept, length);
    view->spans = grown(view->spans, kept, length);
    view->starts = g_renew(wy_tick, view->starts, length);
    memset(view->starts + kept, 0, (length - kept) * sizeof *view->starts);
    view->reserved = g_renew(wy_allocation, view->reserved, length);
}

static void put(wy_lane_view *view, size_t index, const wy_job *job, const wy_dispatch *dispatch)
{
    int64_t gpus = INT64_MAX, milliwatts = INT64_MAX;
    wy_tick until = WY_NEVER;
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        if (dispatch->rules.pauses_for_starts >> job->tenant & 1)
            need.milliwatts = wy_dispatch_unpaused_need(dispatch, job, &need);
        gpus = MIN(gpus, need.gpus);
        milliwatts = MIN(milliwatts, need.milliwatts);
        until = MIN(until, need.until);
    }
    wy_view_put(view, index, job, gpus, milliwatts, until - dispatch->now);
}

/* Makes a gap for a job at `place`, among gaps that keep the places of the jobs that left them. */
static size_t open_gap(wy_lane_view *view, int64_t place)
{
    size_t index = view->head;
    while (index < view->end && view->jobs[index].place < place)
        index++;
    view->mark = 0;
    if (index == view->head && index > 0)
        return --view->head;
    size_t gap = index;
    while (gap < view->end && !wy_view_is_gap(view, gap))
        gap++;
    view->end += gap == view->end;
    for (; gap > index; gap--)
        move(view, gap, gap - 1);
    return index;
}

void wy_lane_fill_view(wy_job_lane *lane, wy_dispatch *dispatch)
{
    wy_lane_view *view = &lane->view;
    for (const wy_job *next;
         (view->count < view->most || lane->backlog.count) && (next = wy_lane_behind_view(lane, dispatch->now));) {
        size_t last = view->end;
        while (lane->backlog.count && last > view->head && wy_view_is_gap(view, last - 1))
            last--;
        bool belongs_within = lane->backlog.count && view->count && next->place < view->jobs[last - 1].place;
        if (view->count == view->most && !belongs_within)
            return;
        wy_job job = *next;
        wy_lane_pop_behind_view(lane);
        if (!wy_dispatch_admit(dispatch, &job))
            continue;
        view->end = last; /* a stopped job may be older than the gaps there */
        view->mark = MIN(view->mark, last);
        if (view->count == view->most) {
            if (!wy_ranking_push(&lane->backlog, &view->jobs[last - 1], 0))
                wy_chain_lacks_memory(&dispatch->runs.chain);
            wy_view_remove(view, last - 1);
        }
        if (view->end == view->capacity)
            wy_view_make_room(view);
        put(view, belongs_within && view->count ? open_gap(view, job.place) : view->end++, &job, dispatch);
    }
}
