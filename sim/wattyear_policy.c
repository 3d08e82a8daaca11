/* The installed interface's wattyear_policy: a scheduling policy that asks the caller's function which jobs to start.
 */
#include <inttypes.h>
#include <string.h>

#include "scheduler/policies/policy.h"
#include "sim/scenario/scenario.h"
#include "sim/wattyear.h"

/* The first jobs of the queue are taken out of their lanes and kept here, in order of arrival, as the rows that the
 * function sees. So a pass costs no more than what changed. */
typedef struct {
    wy_job job;
    wy_job_lane *lane;
} held_job;

typedef struct {
    const wy_given_policy *given;
    wattyear_state state; /* its queue is `rows` */
    wattyear_waiting_job *rows;
    held_job *held;
    int64_t *positions;
    bool *is_named, *has_left; /* of each row, while an answer is followed */
    const char *pool_names[WY_MOST_POOLS];
    int64_t free_gpus[WY_MOST_POOLS];
} window;

static void *new_state(void *data)
{
    const wy_given_policy *given = data;
    size_t most = given->depth + 1;
    window *self = g_new(window, 1);
    *self = (window){given,
                     .rows = g_new(wattyear_waiting_job, most),
                     g_new(held_job, most),
                     g_new(int64_t, most + 1),
                     g_new(bool, most),
                     g_new0(bool, most)};
    self->state = (wattyear_state){
        .pool_names = self->pool_names, .free_gpus = self->free_gpus, .queue_room = most, .queue = self->rows};
    return self;
}

static void free_state(void *state)
{
    window *self = state;
    g_free(self->rows);
    g_free(self->held);
    g_free(self->positions);
    g_free(self->is_named);
    g_free(self->has_left);
    g_free(self);
}

/* A rank makes every arrival join its lane at once, and so bring a pass, also behind a full window. */
static wy_tick same_rank(G_GNUC_UNUSED const wy_job *job)
{
    return 0;
}

static void move_rows(window *self, size_t to, size_t from, size_t count)
{
    memmove(self->rows + to, self->rows + from, count * sizeof *self->rows);
    memmove(self->held + to, self->held + from, count * sizeof *self->held);
}

static void give_back_row(window *self, size_t row, wy_dispatch *dispatch)
{
    if (!wy_ranking_push(&self->held[row].lane->backlog, &self->held[row].job, 0))
        wy_chain_lacks_memory(&dispatch->runs.chain);
    move_rows(self, row, row + 1, --self->state.queue_length - row);
}

static void give_back(void *state, wy_dispatch *dispatch)
{
    for (window *self = state; self->state.queue_length;)
        give_back_row(self, self->state.queue_length - 1, dispatch);
}

/* In the first pool that the job may use. */
static wattyear_waiting_job row_of(const held_job *held, const wy_dispatch *dispatch)
{
    const wy_job *job = &held->job;
    const wy_rules *rules = &dispatch->rules;
    int pool = __builtin_ctzll(wy_dispatch_pools(dispatch, job));
    const wy_hardware *node = &rules->fleet->pools[pool].hardware;
    int64_t gpus = wy_job_gpus_on(job, node);
    double above_idle_w = rules->fleet->pool_traces[wy_job_pool_trace(rules, job, pool)].mean_w - node->idle_w;
    double node_w = node->idle_w + wy_job_scale(rules->fleet, job, pool) * above_idle_w;
    return (wattyear_waiting_job){wy_seconds(job->submit),
                                  gpus,
                                  wy_seconds(job->limit),
                                  held->lane->priority,
                                  node_w * (double)gpus / node->gpus,
                                  job->id};
}

static bool arrives_before(const wy_job *a, const wy_job *b)
{
    if (wy_job_joins(a) != wy_job_joins(b))
        return wy_job_joins(a) < wy_job_joins(b);
    return a->tenant != b->tenant ? a->tenant < b->tenant : a->place < b->place;
}

static void insert(window *self, const held_job *held, const wy_dispatch *dispatch)
{
    size_t row = self->state.queue_length++;
    while (row && arrives_before(&held->job, &self->held[row - 1].job))
        row--;
    move_rows(self, row + 1, row, self->state.queue_length - 1 - row);
    self->held[row] = *held;
    self->rows[row] = row_of(held, dispatch);
}

/* The row that comes last in the queue's own order: the latest of the lowest priority. */
static size_t last_row(const window *self, const wy_queue *queue)
{
    size_t last = self->state.queue_length - 1;
    for (size_t row = last; queue->stream_count > 1 && row-- > 0;)
        if (self->rows[row].priority < self->rows[last].priority)
            last = row;
    return last;
}

/* Makes the window the first jobs of the queue. Returns whether any job came into it. */
static bool fill(window *self, wy_queue *queue, wy_dispatch *dispatch)
{
    for (bool has_gained = false;; has_gained = true) {
        wy_job_lane *first = NULL;
        for (wy_job_lane **lane = queue->lanes; lane < queue->lanes + queue->lane_count; lane++)
            if ((*lane)->backlog.count && (!first || wy_queue_precedes(queue, *lane, wy_ranking_head(&(*lane)->backlog),
                                                                       first, wy_ranking_head(&first->backlog))))
                first = *lane;
        if (!first)
            return has_gained;
        held_job next = {*wy_ranking_head(&first->backlog), first};
        bool is_full = self->state.queue_length == self->state.queue_room;
        size_t last = is_full ? last_row(self, queue) : 0;
        if (is_full && !wy_queue_precedes(queue, first, &next.job, self->held[last].lane, &self->held[last].job))
            return has_gained;
        wy_ranking_pop(&first->backlog);
        if (is_full)
            give_back_row(self, last, dispatch);
        insert(self, &next, dispatch);
    }
}

static bool check_answer(window *self, size_t count, GError **error)
{
    size_t length = self->state.queue_length;
    memset(self->is_named, 0, length * sizeof *self->is_named);
    for (size_t i = 0; i < count; i++) {
        int64_t position = self->positions[i];
        if ((uint64_t)position >= length)
            return wy_fail(
                error, "at %.1f s the policy returned the position %" PRId64 ", but its queue has those from 0 to %zu",
                self->state.now_s, position, length - 1);
        if (self->is_named[position])
            return wy_fail(error,
                           "at %.1f s the policy returned the position %" PRId64 " twice; name each job once at most",
                           self->state.now_s, position);
        self->is_named[position] = true;
    }
    return true;
}

/* Calls the function, and returns how many positions it gave: 0 if it has ended the run. */
static size_t ask(window *self, wy_dispatch *dispatch)
{
    const wy_fleet *fleet = dispatch->rules.fleet;
    for (size_t pool = 0; pool < fleet->pool_count; pool++) {
        self->pool_names[pool] = fleet->pools[pool].name;
        self->free_gpus[pool] = fleet->pools[pool].is_closed ? 0 : MAX(dispatch->resources.gpus[pool].free, 0);
    }
    wy_tick until;
    self->state.pool_count = fleet->pool_count;
    self->state.now_s = wy_seconds(dispatch->now);
    self->state.power_kw = wy_fleet_kw_at(fleet, WY_IDLE_POWER, dispatch->now, &until) +
                           (double)dispatch->runs.milliwatts[dispatch->runs.level] / 1e6;
    int64_t count = ((wattyear_policy *)self->given->function)(&self->state, self->positions, self->given->data);
    self->state.calls++;
    GError **error = &dispatch->runs.chain.error;
    if (count < 0)
        g_set_error(error, WY_ERROR, WY_CANCELLED, "the policy stopped the run");
    size_t given = MIN((size_t)count, self->state.queue_length + 1);
    return count >= 0 && check_answer(self, given, error) ? given : 0;
}

static void close_gaps(window *self, size_t gaps)
{
    size_t length = self->state.queue_length;
    for (size_t from = 0, moved = 0; moved < gaps;) {
        from = (size_t)((const bool *)memchr(self->has_left + from, true, length - from) - self->has_left);
        self->has_left[from++] = false;
        moved++;
        const bool *next = moved < gaps ? memchr(self->has_left + from, true, length - from) : self->has_left + length;
        move_rows(self, from - moved, from, (size_t)(next - self->has_left) - from);
    }
    self->state.queue_length -= gaps;
}

/* Starts the jobs of the answer as wy_queue_start_heads() would, until one pre-empts others. Returns whether some left
 * the queue and others still could. */
static bool follow(window *self, size_t count, wy_queue *queue, wy_dispatch *dispatch)
{
    uint64_t open = WY_ALL_POOLS, waits_for;
    size_t gaps = 0;
    for (size_t i = 0; i < count && open && !dispatch->runs.stopped->len; i++) {
        const held_job *held = &self->held[self->positions[i]];
        if (held->lane->has_waiter || !(held->lane->pools & open))
            continue;
        held->lane->has_waiter = !wy_dispatch_start(dispatch, &held->job, open, &waits_for);
        self->has_left[self->positions[i]] = !held->lane->has_waiter;
        gaps += !held->lane->has_waiter;
        open = held->lane->has_waiter ? wy_queue_still_open(queue, open, waits_for) : open;
    }
    for (size_t i = 0; i < queue->lane_count; i++)
        queue->lanes[i]->has_waiter = false;
    close_gaps(self, gaps);
    return gaps && open;
}

/* The function is asked again while starts bring jobs into view that it has not seen. */
static wy_tick pass(void *state, wy_queue *queue, wy_dispatch *dispatch)
{
    window *self = state;
    fill(self, queue, dispatch);
    while (self->state.queue_length && !dispatch->runs.chain.error &&
           follow(self, ask(self, dispatch), queue, dispatch)) {
        bool has_preempted = dispatch->runs.stopped->len;
        wy_queue_gather(queue, dispatch);
        if (!fill(self, queue, dispatch) && !has_preempted)
            break;
    }
    return WY_NEVER;
}

static const wy_policy own_policy = {.reads_limits = true,
                                     .reads_power = true,
                                     .rank = same_rank,
                                     .pass = pass,
                                     .new_state = new_state,
                                     .give_back = give_back,
                                     .free_state = free_state};

void wattyear_scenario_set_policy(wattyear_scenario *scenario, wattyear_policy *policy, void *data)
{
    ((wy_scenario *)scenario)->given_policy =
        (wy_given_policy){policy ? &own_policy : NULL, (void (*)(void))policy, data};
}
