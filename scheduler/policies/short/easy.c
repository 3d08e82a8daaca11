#include "core/simd.h"
#include "scheduler/policies/short/paths.h"

typedef struct {
    wy_dispatch *dispatch;
    wy_arrivals *arrivals;
    wy_lane_view *view;
    wy_timeline *pool;
    const wy_hardware *node;
} easy;

/* How long the job may hold its GPUs. */
static inline wy_tick span_of(const easy *self, const wy_job *job, int64_t gpus)
{
    const wy_rules *rules = &self->dispatch->rules;
    return rules->is_plain ? job->limit : wy_job_span(rules, job, 0, gpus, 0);
}

static void start(easy *self, const wy_job *job, int64_t gpus, wy_tick until)
{
    self->pool->free -= gpus;
    wy_releases_put_off(self->pool->releases, until, gpus);
    wy_runs *runs = &self->dispatch->runs;
    wy_place_whole_job(runs, runs->tenancies, job, &(wy_allocation){gpus, .until = until}, self->dispatch->now);
}

static inline void fill_view(easy *self, wy_tick now)
{
    for (const wy_job *job; self->view->count < self->view->most && (job = wy_arrivals_due(self->arrivals, now));
         wy_arrivals_next(self->arrivals)) {
        int64_t gpus = wy_job_gpus_on(job, self->node);
        if (gpus <= self->pool->least_ahead)
            wy_view_append(self->view, job, gpus, span_of(self, job, gpus));
        else
            wy_runs_record_unfinished(&self->dispatch->runs, job, WY_REJECTED, 0, now);
    }
}

/* Returns the GPUs that the head then waits for, if there is one. */
static inline int64_t start_heads(easy *self, wy_tick now)
{
    wy_lane_view *view = self->view;
    for (fill_view(self, now); view->count; fill_view(self, now)) {
        const wy_job *head = &view->jobs[view->head];
        int64_t gpus = wy_job_gpus_on(head, self->node);
        if (gpus > self->pool->free)
            return gpus;
        start(self, head, gpus, now + span_of(self, head, gpus));
        wy_view_remove(view, view->head);
        view->mark = 0;
    }
    return 0;
}

/* The first index from `from` on whose job may fit in `spare`, or in `free` for `span`; or else one after the last. */
WY_VECTORIZED static size_t search(const wy_lane_view *view, size_t from, float free, float spare, float span)
{
    if (view->least_gpus > free || (view->least_gpus > spare && view->least_span > span))
        return view->end;
    for (spare = MIN(spare, free); from < view->end; from += WY_VIEW_PADDING) {
        const float *gpus = view->gpus + from, *spans = view->spans + from;
        int first = WY_VIEW_PADDING;
#pragma omp simd reduction(min : first)
        for (int i = 0; i < WY_VIEW_PADDING; i++) {
            int index = gpus[i] <= (spans[i] <= span ? free : spare) ? i : WY_VIEW_PADDING;
            first = MIN(first, index);
        }
        if (first < WY_VIEW_PADDING)
            return from + (size_t)first;
    }
    return from;
}

/* No job before the view's `mark` can start until GPUs come free, the head changes or its reservation is overdue. */
static void backfill(easy *self, int64_t head_gpus, wy_tick now)
{
    wy_lane_view *view = self->view;
    wy_timeline *pool = self->pool;
    wy_tick released = wy_releases_reach(pool->releases, head_gpus - pool->free), reserved = MAX(released, now + 1);
    int64_t spare = pool->free + wy_releases_by(pool->releases, reserved) - head_gpus;
    size_t i = MAX(reserved > now + 1 ? view->mark : 0, view->head + 1);
    for (; (i = search(view, i, (float)pool->free, (float)spare, (float)(reserved - now))) < view->end; i++) {
        int64_t gpus = wy_job_gpus_on(&view->jobs[i], self->node);
        wy_tick until = now + span_of(self, &view->jobs[i], gpus);
        if (gpus > pool->free || (until > reserved && gpus > spare))
            continue;
        spare -= until > reserved ? gpus : 0;
        start(self, &view->jobs[i], gpus, until);
        wy_view_remove(view, i);
    }
    view->mark = view->end;
}

void wy_run_easy(wy_queue *queue, wy_dispatch *dispatch, wy_tick until)
{
    wy_runs *runs = &dispatch->runs;
    easy self = {dispatch, queue->streams, &queue->lanes[0]->view, &dispatch->resources.gpus[0],
                 &dispatch->rules.fleet->pools[0].hardware};
    for (wy_tick now = dispatch->now; now < until && !runs->chain.error;) {
        bool needs_pass = wy_job_joins(self.arrivals->head) == now;
        for (const wy_event *end; (end = wy_events_pop(runs->events, now)); needs_pass = true) {
            self.pool->free += end->allocation.gpus;
            wy_releases_put_off(self.pool->releases, end->allocation.until, -end->allocation.gpus);
            wy_causes_add(runs->causes, WY_JOB_ENDS, -end->watts);
            self.view->mark = 0;
        }
        int64_t head_gpus = needs_pass ? start_heads(&self, now) : 0;
        if (head_gpus && self.view->count > 1 && (float)self.pool->free >= self.view->least_gpus)
            backfill(&self, head_gpus, now);
        wy_causes_end_tick(runs->causes, now);
        wy_tick joins = wy_job_joins(self.arrivals->head);
        now = dispatch->now = wy_events_advance(runs->events, joins > now ? MIN(joins, until) : until);
    }
}
