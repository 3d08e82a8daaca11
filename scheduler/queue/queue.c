#include "scheduler/queue/queue.h"

/* A tenant has a lane for each value of its jobs' `pool`, if the queue is by pool. */
enum { TIES = WY_MOST_POOLS - WY_ANY_CORE_POOL };

static wy_job_lane *lane_of(wy_queue *queue, const wy_dispatch *dispatch, size_t tenant, int pool)
{
    wy_job_lane **lane =
        &queue->lanes_by_tie[tenant * TIES + (size_t)(queue->is_by_pool ? pool - WY_ANY_CORE_POOL : 0)];
    if (*lane)
        return *lane;
    const wy_fleet *fleet = dispatch->rules.fleet;
    *lane = queue->lanes[queue->lane_count++] = g_new(wy_job_lane, 1);
    **lane = (wy_job_lane){(int)tenant, dispatch->rules.tenants.items[tenant].priority,
                           queue->is_by_pool ? wy_fleet_pools_for(fleet, pool)
                                             : dispatch->open_pools | wy_fleet_pools_for(fleet, WY_ANY_CORE_POOL),
                           wy_queue_sorts_arrivals(queue) ? NULL : &queue->streams[tenant],
                           .view = {.most = queue->in_view}};
    return *lane;
}

void wy_queue_init(wy_queue *queue, const wy_dispatch *dispatch, wy_job_source *const *sources, bool reads_limits)
{
    wy_tenants tenants = dispatch->rules.tenants;
    queue->is_by_pool &=
        __builtin_popcountll(dispatch->open_pools | wy_fleet_pools_for(dispatch->rules.fleet, WY_ANY_CORE_POOL)) > 1;
    queue->streams = g_new(wy_arrivals, tenants.count);
    queue->stream_count = tenants.count;
    queue->lanes = g_new(wy_job_lane *, tenants.count * TIES);
    queue->lanes_by_tie = g_new0(wy_job_lane *, tenants.count * TIES);
    queue->waiting = g_new(wy_waiting_head, tenants.count * TIES);
    for (size_t i = 0; i < tenants.count; i++) {
        bool needs_limits = reads_limits || (!queue->admits_all && wy_resources_fall_for(&dispatch->resources, (int)i));
        wy_arrivals_init(&queue->streams[i], sources[i], &tenants.items[i], i, needs_limits);
        if (!wy_queue_sorts_arrivals(queue))
            lane_of(queue, dispatch, i, WY_ANY_POOL);
    }
}

void wy_queue_clear(wy_queue *queue)
{
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_lane_clear(queue->lanes[i]);
        g_free(queue->lanes[i]);
    }
    for (size_t i = 0; i < queue->stream_count; i++)
        wy_arrivals_clear(&queue->streams[i]);
    g_free(queue->streams);
    g_free(queue->lanes);
    g_free(queue->lanes_by_tie);
    g_free(queue->waiting);
}

static void push(wy_queue *queue, wy_dispatch *dispatch, const wy_job *job)
{
    if (!wy_ranking_push(&lane_of(queue, dispatch, job->tenant, job->pool)->backlog, job,
                         queue->rank ? queue->rank(job) : 0))
        wy_chain_lacks_memory(&dispatch->runs.chain);
}

void wy_queue_take_in(wy_queue *queue, wy_dispatch *dispatch)
{
    GArray *stopped = dispatch->runs.stopped;
    for (guint i = 0; i < stopped->len; i++)
        push(queue, dispatch, &wy_runs_at(&dispatch->runs, g_array_index(stopped, uint32_t, i))->job);
    if (stopped->len)
        g_array_set_size(stopped, 0);
    for (wy_arrivals *stream = queue->streams;
         stream && wy_queue_sorts_arrivals(queue) && stream < queue->streams + queue->stream_count; stream++)
        for (const wy_job *job; (job = wy_arrivals_due(stream, dispatch->now)); wy_arrivals_next(stream))
            if (queue->admits_all || wy_dispatch_admit(dispatch, job))
                push(queue, dispatch, job);
}

bool wy_queue_precedes(const wy_queue *queue, const wy_job_lane *a_lane, const wy_job *a, const wy_job_lane *b_lane,
                       const wy_job *b)
{
    if (a_lane->priority != b_lane->priority)
        return a_lane->priority > b_lane->priority;
    if (queue->rank && queue->rank(a) != queue->rank(b))
        return queue->rank(a) < queue->rank(b);
    if (wy_job_joins(a) != wy_job_joins(b))
        return wy_job_joins(a) < wy_job_joins(b);
    return a->tenant != b->tenant ? a->tenant < b->tenant : a->place < b->place;
}

static inline const wy_job *head_of(wy_job_lane *lane, wy_dispatch *dispatch)
{
    if (!lane->view.most)
        return wy_lane_behind_view(lane, dispatch->now);
    wy_lane_fill_view(lane, dispatch);
    return lane->view.count ? &lane->view.jobs[lane->view.head] : NULL;
}

static inline void remove_head(wy_queue *queue, wy_job_lane *lane)
{
    if (lane->view.most)
        wy_view_remove(&lane->view, lane->view.head);
    else
        wy_lane_pop_behind_view(lane);
    queue->has_moved = true;
}

/* The first head that has not been found to wait, and that may use a pool that is `open`. */
static inline const wy_job *first_head(wy_queue *queue, wy_dispatch *dispatch, uint64_t open, wy_job_lane **first_lane)
{
    const wy_job *first = NULL;
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_job_lane *lane = queue->lanes[i];
        const wy_job *head = lane->has_waiter ? NULL : head_of(lane, dispatch);
        if (head && lane->pools & open && (!first || wy_queue_precedes(queue, lane, head, *first_lane, first))) {
            first = head;
            *first_lane = lane;
        }
    }
    return first;
}

/* One tenant pre-empts nobody, and has no heads to compare. */
static void start_from_only_lane(wy_queue *queue, wy_dispatch *dispatch)
{
    wy_job_lane *lane = queue->lanes[0];
    uint64_t waits_for;
    const wy_job *head;
    while ((head = head_of(lane, dispatch)) && wy_dispatch_start(dispatch, head, WY_ALL_POOLS, &waits_for))
        remove_head(queue, lane);
    if (head)
        queue->waiting[queue->waiting_count++] = (wy_waiting_head){lane, waits_for};
}

void wy_queue_start_heads(wy_queue *queue, wy_dispatch *dispatch)
{
    queue->waiting_count = 0;
    if (queue->lane_count == 1 && queue->stream_count == 1) {
        start_from_only_lane(queue, dispatch);
        return;
    }
    wy_job_lane *lane = NULL;
    const wy_job *head;
    for (uint64_t open = WY_ALL_POOLS, waits_for; open && (head = first_head(queue, dispatch, open, &lane));) {
        if (!wy_dispatch_start(dispatch, head, open, &waits_for)) {
            lane->has_waiter = true;
            queue->waiting[queue->waiting_count++] = (wy_waiting_head){lane, waits_for};
            open = wy_queue_still_open(queue, open, waits_for);
            continue;
        }
        remove_head(queue, lane);
        if (dispatch->runs.stopped->len)
            wy_queue_take_in(queue, dispatch);
    }
    for (size_t i = 0; i < queue->waiting_count; i++)
        queue->waiting[i].lane->has_waiter = false;
}

wy_job_lane *wy_queue_first_at_cursor(const wy_queue *queue)
{
    wy_job_lane *first = NULL;
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_job_lane *lane = queue->lanes[i];
        if (lane->cursor < lane->view.end && (!first || wy_queue_precedes(queue, lane, &lane->view.jobs[lane->cursor],
                                                                          first, &first->view.jobs[first->cursor])))
            first = lane;
    }
    return first;
}

static void leave_waiting(const wy_queue *queue, wy_dispatch *dispatch, const wy_job *job)
{
    if (queue->admits_all || wy_dispatch_admit(dispatch, job))
        wy_dispatch_leave_waiting(dispatch, job);
}

bool wy_queue_leave_waiting(wy_queue *queue, wy_dispatch *dispatch, size_t most)
{
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_job_lane *lane = queue->lanes[i];
        for (; lane->view.count; wy_view_remove(&lane->view, lane->view.head))
            leave_waiting(queue, dispatch, &lane->view.jobs[lane->view.head]);
        for (const wy_job *job; (job = wy_ranking_take(&lane->backlog));)
            leave_waiting(queue, dispatch, job);
    }
    for (size_t i = 0; i < queue->stream_count; i++) {
        wy_arrivals *stream = &queue->streams[i];
        for (const wy_job *job; most && (job = wy_arrivals_due(stream, WY_NEVER - 1)); most--, wy_arrivals_next(stream))
            leave_waiting(queue, dispatch, job);
    }
    return most > 0;
}
