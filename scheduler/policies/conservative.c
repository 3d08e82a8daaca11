/* Conservative backfill (Mu'alem and Feitelson, 2001): every job in view gets a reservation that delays no other. When
 * something is freed, the jobs give up theirs one by one, in order, for the earliest that there is then.
 *
 * Doing that for every job at every end would cost a long queue its length each time, so it is paid for from a credit,
 * which starts earn. While that is too low, a lane's first job moves up if it can start at once. Every few passes it
 * moves up anyway, and so do the jobs behind it that can start at once. */
#include "scheduler/policies/plan.h"
#include "scheduler/policies/policy.h"

/* Of the credit: what a reservation behind a waiting job costs, what a start earns, and the most. */
enum { PRICE = 4, EARNING = 5, MOST_CREDIT = 250000 * PRICE };
enum { PASSES_BETWEEN_MOVES = 6 };

/* The jobs before a view's `mark` have been planned. */
typedef struct {
    int64_t credit, starts, passes;
    bool is_overdue; /* a job did not fit when its reservation came */
    wy_tick next_start;
} conservative;

typedef struct {
    conservative *self;
    wy_queue *queue;
    wy_dispatch *dispatch;
    bool moves_all, moves_some;
    uint64_t open; /* the pools for which no head waits */
} walk;

static void *new_state(G_GNUC_UNUSED void *data)
{
    return g_memdup2(&(conservative){MOST_CREDIT, .next_start = WY_NEVER}, sizeof(conservative));
}

/* Cancels the reservations of the lanes below a priority. Returns whether they had any. */
static bool cancel_below(const walk *at, int64_t priority)
{
    bool had_any = false;
    for (size_t i = 0; i < at->queue->lane_count; i++) {
        wy_job_lane *lane = at->queue->lanes[i];
        if (lane->priority >= priority)
            continue;
        for (size_t index = lane->view.head; index < lane->view.mark; index++) {
            had_any |= lane->view.starts[index] != WY_NEVER;
            wy_plan_cancel(at->dispatch, &lane->view, index);
        }
        lane->view.mark = 0;
    }
    return had_any;
}

/* Moves the cursor on to the next job of the lane that this pass has to do with. */
static void seek(const walk *at, wy_job_lane *lane, size_t from)
{
    const wy_lane_view *view = &lane->view;
    size_t index = MAX(from, view->head);
    if (lane->has_waiter && !at->moves_all) {
        size_t starter = at->moves_some ? wy_plan_next_starter(at->dispatch, lane, index) : view->mark;
        if (at->self->next_start > at->dispatch->now)
            index = MAX(index, starter);
        while (index < starter && view->starts[index] > at->dispatch->now)
            index++;
    }
    while (index < view->end && wy_view_is_gap(view, index))
        index++;
    /* The credit may fall so far that it takes a disturbance to keep a job from its first reservation. */
    bool is_broke = at->self->credit <= -PRICE * (int64_t)(at->queue->lane_count * at->queue->in_view);
    lane->cursor = lane->has_waiter && index >= view->mark && is_broke ? view->end : index;
}

/* Those of `pools` in which the job would fit now, but for reservations. */
static uint64_t fitting_pools(const wy_dispatch *dispatch, const wy_job *job, uint64_t pools)
{
    uint64_t fitting = 0;
    for (pools &= wy_dispatch_pools(dispatch, job); pools;) {
        wy_allocation need = wy_dispatch_need(dispatch, job, wy_take_first(&pools));
        fitting |= (uint64_t)wy_dispatch_fits(dispatch, job, &need) << need.pool;
    }
    return fitting;
}

/* Plans the job at the cursor, as far as this pass does that, and returns whether it started. */
static bool plan(const walk *at, wy_job_lane *lane)
{
    wy_dispatch *dispatch = at->dispatch;
    wy_lane_view *view = &lane->view;
    size_t index = lane->cursor;
    bool is_new = index >= view->mark;
    if (!is_new && !dispatch->has_freed)
        return view->starts[index] == dispatch->now && wy_plan_start(dispatch, view, index);
    if (!is_new && !at->moves_all && !at->moves_some && !fitting_pools(dispatch, &view->jobs[index], WY_ALL_POOLS))
        return false;
    view->mark = MAX(view->mark, index + 1);
    at->self->credit -= lane->has_waiter && (is_new || at->moves_all) ? PRICE : 0;
    return wy_plan_reserve(dispatch, view, index) ||
           (is_new && view->starts[index] > dispatch->now && cancel_below(at, lane->priority) &&
            wy_plan_reserve(dispatch, view, index));
}

/* For a lane's first job that the plan does not start: it may pre-empt, or be rejected. Returns whether it left. */
static bool try_as_head(walk *at, wy_job_lane *lane)
{
    const wy_job *job = &lane->view.jobs[lane->cursor];
    uint64_t waits_for = fitting_pools(at->dispatch, job, at->open);
    if (!waits_for && wy_dispatch_start(at->dispatch, job, at->open, &waits_for)) {
        wy_plan_cancel(at->dispatch, &lane->view, lane->cursor);
        wy_view_remove(&lane->view, lane->cursor);
        return true;
    }
    at->open = wy_queue_still_open(at->queue, at->open, waits_for);
    lane->has_waiter = true;
    return false;
}

/* Goes through the queue in order. Returns false if it has to begin again, as jobs were pre-empted. */
static bool walk_queue(walk *at)
{
    wy_dispatch *dispatch = at->dispatch;
    int64_t in_view = 0;
    at->open = WY_ALL_POOLS;
    at->self->is_overdue = false;
    for (size_t i = 0; i < at->queue->lane_count; i++) {
        wy_job_lane *lane = at->queue->lanes[i];
        wy_lane_fill_view(lane, dispatch);
        in_view += (int64_t)lane->view.count;
        lane->has_waiter = false;
        lane->cursor = lane->view.head;
    }
    at->moves_all = dispatch->has_freed && at->self->credit >= PRICE * in_view;
    at->moves_some = dispatch->has_freed && at->self->passes % PASSES_BETWEEN_MOVES == 0;
    for (wy_job_lane *lane; (lane = wy_queue_first_at_cursor(at->queue));) {
        bool has_left = plan(at, lane) || (!lane->has_waiter && try_as_head(at, lane));
        at->self->is_overdue |= lane->view.starts[lane->cursor] <= dispatch->now;
        if (dispatch->runs.stopped->len)
            return false;
        if (has_left && !lane->has_waiter)
            wy_lane_fill_view(lane, dispatch);
        seek(at, lane, lane->has_waiter ? lane->cursor + 1 : 0);
    }
    return true;
}

static wy_tick pass(void *state, wy_queue *queue, wy_dispatch *dispatch)
{
    conservative *self = state;
    walk at = {self, queue, dispatch};
    self->credit = MIN(self->credit + EARNING * (dispatch->runs.starts - self->starts), MOST_CREDIT);
    self->starts = dispatch->runs.starts;
    self->passes += dispatch->has_freed;
    if (dispatch->is_disturbed || self->is_overdue)
        cancel_below(&at, INT64_MAX);
    while (!walk_queue(&at)) {
        cancel_below(&at, INT64_MAX);
        wy_queue_gather(queue, dispatch);
    }
    self->next_start = WY_NEVER;
    for (size_t i = 0; i < queue->lane_count; i++) {
        wy_tick start = wy_plan_next_start(&queue->lanes[i]->view, dispatch->now);
        self->next_start = MIN(self->next_start, start);
    }
    return self->next_start;
}

const wy_policy wy_conservative = {.reads_limits = true,
                                   .looks_behind = true,
                                   .foresight = WY_SEES_PLAN,
                                   .pass = pass,
                                   .new_state = new_state,
                                   .free_state = g_free};
