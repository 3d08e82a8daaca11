#include "scheduler/scheduler.h"

#include <inttypes.h>

#include "scheduler/figures/shortages.h"
#include "scheduler/policies/policy.h"
#include "scheduler/policies/short/paths.h"
#include "scheduler/running/failures.h"
#include "scheduler/running/victims.h"

struct wy_scheduler {
    wy_placement_source source;
    wy_scheduler_spec spec;
    wy_dispatch dispatch;
    wy_queue queue;
    void *policy_state;
    wy_failures failures;
    wy_steps_state steps;
    wy_derived_traces derived;
    wy_tick next_pass; /* that the policy asked for, or for an arrival */
    wy_tick reached;   /* all before this tick has been run */
    double idle_w;     /* of the fleet in service */

    bool takes_short_path;
    bool has_steps;   /* jobs may be capped or paused */
    bool has_resumed; /* a job has, since the last pass */
    wy_shortages shortages;
};

static void handle(wy_scheduler *self, const wy_event *event)
{
    wy_dispatch *dispatch = &self->dispatch;
    if (event->run) {
        dispatch->has_freed |= wy_runs_wake(&dispatch->runs, event->run, dispatch->now);
        return;
    }
    wy_resources_hold(&dispatch->resources, &event->allocation, -1);
    dispatch->has_freed = true;
    if (event->allocation.tenant == WY_REPAIR)
        wy_failures_return(&self->failures, event->allocation.pool, dispatch->now);
    else
        wy_causes_add(dispatch->runs.causes, WY_JOB_ENDS, -event->watts);
}

static void fail_node(wy_scheduler *self, int pool)
{
    wy_dispatch *dispatch = &self->dispatch;
    int gpus = self->spec.fleet->pools[pool].hardware.gpus;
    wy_failure failure;
    if (!wy_failures_take(&self->failures, pool, wy_timeline_capacity(&dispatch->resources.gpus[pool]) / gpus,
                          &failure))
        return;
    dispatch->has_freed = dispatch->is_disturbed = true;
    uint32_t victim = wy_victim_of_failure(&dispatch->runs, pool, failure.gpu);
    if (victim)
        wy_runs_stop(&dispatch->runs, victim, WY_NODE_FAILS, dispatch->now);
    if (!failure.repair)
        return;
    wy_allocation held = {gpus, 0, dispatch->now + failure.repair, pool, WY_REPAIR};
    wy_resources_hold(&dispatch->resources, &held, 1);
    wy_event *repair = wy_events_add(dispatch->runs.events, held.until);
    if (repair)
        *repair = (wy_event){held.until, .allocation = held};
    else
        wy_chain_lacks_memory(&dispatch->runs.chain);
}

static double idle_w_at(const wy_fleet *fleet, wy_tick tick)
{
    return 1000 * wy_fleet_kw_at(fleet, WY_IDLE_POWER, tick, &(wy_tick){0});
}

static void change_capacity(wy_scheduler *self)
{
    wy_dispatch *dispatch = &self->dispatch;
    dispatch->is_disturbed |= wy_resources_advance(&dispatch->resources, dispatch->now);
    dispatch->has_freed = true;
    bool is_unbounded = self->has_steps && !self->spec.policy->reads_power && dispatch->resources.has_budget &&
                        wy_timeline_capacity(&dispatch->resources.power) > WY_UNBOUNDED_MILLIWATTS / 2;
    dispatch->runs.uncounted_until = is_unbounded ? dispatch->resources.next_change : -WY_NEVER;
    double before_w = self->idle_w;
    self->idle_w = idle_w_at(self->spec.fleet, dispatch->now);
    wy_causes_add(dispatch->runs.causes, WY_FLEET_CHANGES, self->idle_w - before_w);
}

static bool resume(wy_scheduler *self)
{
    return self->dispatch.runs.paused_jobs && wy_steps_resume(&self->steps, self->dispatch.now);
}

static void run_pass(wy_scheduler *self)
{
    wy_dispatch *dispatch = &self->dispatch;
    if (resume(self) || self->has_resumed)
        dispatch->has_freed = dispatch->is_disturbed = true;
    dispatch->is_power_bound = false;
    wy_queue_gather(&self->queue, dispatch);
    wy_tick asked = self->spec.policy->pass(self->policy_state, &self->queue, dispatch);
    wy_tick arrival = wy_queue_next_arrival(&self->queue, dispatch->now);
    self->next_pass = MIN(asked, arrival);
    dispatch->has_freed = dispatch->is_disturbed = false;
    self->has_resumed = resume(self);
}

static void run_tick(wy_scheduler *self, wy_tick now)
{
    wy_dispatch *dispatch = &self->dispatch;
    wy_count_shortages(&self->shortages, dispatch, &self->failures, now);
    dispatch->now = now;
    for (const wy_event *event; (event = wy_events_pop(dispatch->runs.events, now));)
        handle(self, event);
    for (int pool = 0; self->failures.next <= now; pool++)
        while (self->failures.pools >> pool & 1 && self->failures.by_pool[pool].next <= now)
            fail_node(self, pool);
    if (now >= dispatch->resources.next_change)
        change_capacity(self);
    if (dispatch->has_freed || now >= self->next_pass)
        run_pass(self);
    if (self->has_steps && !wy_steps_can_rest(&self->steps, now))
        wy_steps_keep_budget(&self->steps, now);
    wy_causes_end_tick(dispatch->runs.causes, now);
}

static bool check(wy_scheduler *self, GError **error)
{
    wy_chain *chain = &self->dispatch.runs.chain;
    for (size_t i = 0; i < self->queue.stream_count; i++)
        if (self->queue.streams[i].is_out_of_memory)
            wy_chain_lacks_memory(chain);
    if (chain->error)
        g_propagate_error(error, g_error_copy(chain->error));
    return !chain->error;
}

static bool advance(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error)
{
    wy_scheduler *self = (wy_scheduler *)source;
    wy_dispatch *dispatch = &self->dispatch;
    dispatch->runs.chain.placements = placements;
    if (self->takes_short_path) {
        self->spec.policy->short_path(&self->queue, dispatch, until);
        self->reached = until;
    }
    while (!self->takes_short_path && !dispatch->runs.chain.error) {
        wy_tick planned = MIN(MIN(self->next_pass, dispatch->resources.next_change),
                              MIN(self->failures.next, self->steps.next_check));
        self->reached = wy_events_advance(dispatch->runs.events, MIN(planned, until));
        if (self->reached == until)
            break;
        run_tick(self, self->reached);
    }
    return check(self, error);
}

/* The pages that fill meanwhile are left to the thread that fills them. With less to do, it would catch up with this
 * one, and wait for the lock at every window. */
static void work_ahead(wy_placement_source *source)
{
    wy_scheduler *self = (wy_scheduler *)source;
    wy_ledger *ledger = &self->dispatch.runs.stats->ledger;
    int pages = wy_ledger_full_pages(ledger);
    for (wy_job_source *const *jobs = self->spec.jobs; jobs < self->spec.jobs + self->spec.tenants.count; jobs++)
        if ((*jobs)->draw_ahead)
            (*jobs)->draw_ahead(*jobs);
    wy_ledger_catch_up(ledger, pages);
}

static bool cut(wy_placement_source *source, wy_placements *placements, GError **error)
{
    wy_scheduler *self = (wy_scheduler *)source;
    self->dispatch.runs.chain.placements = placements;
    wy_runs_place(&self->dispatch.runs, self->reached);
    return check(self, error);
}

/* The clock starts with the warm-up, or with a job or a repair that reaches into it. */
static void start_clock(wy_scheduler *self)
{
    wy_dispatch *dispatch = &self->dispatch;
    wy_tick first_job = wy_queue_next_arrival(&self->queue, -WY_NEVER);
    self->next_pass = dispatch->now = MIN(-self->spec.period->warmup, MIN(first_job, self->failures.next));
    dispatch->runs.events = wy_events_new(dispatch->now);
    self->idle_w = idle_w_at(self->spec.fleet, dispatch->now);
    change_capacity(self);
}

wy_scheduler *wy_scheduler_new(const wy_scheduler_spec *spec, GError **error)
{
    const wy_policy *policy = spec->policy;
    wy_tick length = spec->period->length;
    g_autoptr(wy_scheduler) self = g_new0(wy_scheduler, 1);
    wy_dispatch *dispatch = &self->dispatch;
    self->source = (wy_placement_source){advance, cut, work_ahead};
    self->spec = *spec;
    self->policy_state = policy->new_state ? policy->new_state(spec->policy_data) : NULL;
    wy_failures_init(&self->failures, spec->fleet, spec->period, spec->seed);

    dispatch->rules = wy_rules_of(spec->fleet, spec->tenants, spec->cap_levels, spec->power_rule, &spec->power_steps);
    self->derived = wy_derived_traces_new(&dispatch->rules);
    dispatch->open_pools = wy_fleet_open_pools(spec->fleet);
    dispatch->period_length = length;
    wy_resources_init(&dispatch->resources, spec->fleet, spec->tenants, spec->budget, policy->foresight);
    dispatch->resources.shed_tenants = dispatch->rules.pauses_for_starts;
    self->has_steps = dispatch->rules.pausable || spec->cap_levels->count > 1;
    self->shortages.can_overbook = dispatch->resources.nodes_fall || policy->ignores_capacity;
    dispatch->runs = (wy_runs){{&dispatch->rules, length, &self->derived},
                               &dispatch->resources,
                               .counts_power = self->has_steps || policy->reads_power};
    wy_runs_init(&dispatch->runs);

    self->queue = (wy_queue){policy->rank, policy->looks_behind ? spec->backfill_depth + 1 : 0, spec->queues_by_pool,
                             policy->ignores_capacity};
    wy_queue_init(&self->queue, dispatch, spec->jobs, policy->reads_limits);
    dispatch->runs.stats = wy_job_stats_new(spec->fleet, spec->tenants, length, spec->step, spec->listener, error);
    dispatch->runs.causes = dispatch->runs.stats ? wy_causes_new(spec->fleet, length, error) : NULL;
    if (!dispatch->runs.causes || !wy_steps_init(&self->steps, &dispatch->runs, length, spec->step, error))
        return NULL;
    start_clock(self);
    self->takes_short_path = policy->short_path && wy_has_short_path(dispatch);
    return g_steal_pointer(&self);
}

void wy_scheduler_free(wy_scheduler *scheduler)
{
    if (!scheduler)
        return;
    wy_runs *runs = &scheduler->dispatch.runs;
    wy_steps_clear(&scheduler->steps);
    wy_queue_clear(&scheduler->queue);
    wy_events_free(runs->events);
    wy_job_stats_free(runs->stats);
    wy_causes_free(runs->causes);
    wy_runs_clear(runs);
    wy_resources_clear(&scheduler->dispatch.resources);
    wy_failures_clear(&scheduler->failures);
    wy_derived_traces_clear(&scheduler->derived);
    wy_rules_clear(&scheduler->dispatch.rules);
    if (scheduler->policy_state)
        scheduler->spec.policy->free_state(scheduler->policy_state);
    g_free(scheduler);
}

wy_placement_source *wy_scheduler_placements(wy_scheduler *scheduler)
{
    return &scheduler->source;
}

const wy_derived_traces *wy_scheduler_derived_traces(const wy_scheduler *scheduler)
{
    return &scheduler->derived;
}

wy_causes *wy_scheduler_take_causes(wy_scheduler *scheduler)
{
    return g_steal_pointer(&scheduler->dispatch.runs.causes);
}

bool wy_scheduler_count_waiting(wy_scheduler *scheduler, size_t most)
{
    wy_dispatch *dispatch = &scheduler->dispatch;
    wy_count_shortages(&scheduler->shortages, dispatch, &scheduler->failures, dispatch->period_length);
    dispatch->now = dispatch->period_length;
    wy_runs_finish(&dispatch->runs, dispatch->now);
    if (scheduler->spec.policy->give_back)
        scheduler->spec.policy->give_back(scheduler->policy_state, dispatch);
    return wy_queue_leave_waiting(&scheduler->queue, dispatch, most);
}

double wy_scheduler_done_gpu_hours(const wy_scheduler *scheduler)
{
    return wy_work_total(scheduler->dispatch.runs.work, scheduler->spec.fleet, scheduler->spec.tenants).done / WY_HOUR;
}

double wy_scheduler_floor_w_ticks(const wy_scheduler *scheduler)
{
    double w_ticks = 0;
    for (size_t i = 0; i < scheduler->spec.tenants.count * scheduler->spec.fleet->pool_count; i++)
        w_ticks += scheduler->dispatch.runs.work[i].floor_w_ticks;
    return w_ticks;
}

bool wy_scheduler_report(wy_scheduler *scheduler, wy_result *result, GError **error)
{
    const wy_scheduler_spec *spec = &scheduler->spec;
    const wy_runs *runs = &scheduler->dispatch.runs;
    wy_scheduler_count_waiting(scheduler, SIZE_MAX);
    if (!wy_job_stats_report(runs->stats, result, error) ||
        (spec->budget && !wy_steps_report(&scheduler->steps, result, error)))
        return false;
    wy_report_work(runs->work, spec->fleet, spec->tenants, result);
    wy_failures_report(&scheduler->failures, spec->fleet, spec->period, result);
    if (runs->doomed_jobs)
        wy_result_warn(result,
                       "%" PRId64
                       " job%s may never finish between failures: fewer than 1 attempt in 20 would reach its "
                       "next save or its end; set checkpoint.every, or shorten it",
                       runs->doomed_jobs, runs->doomed_jobs == 1 ? "" : "s");

    wy_report_arrivals(scheduler->queue.streams, scheduler->queue.stream_count, result);
    wy_report_shortages(&scheduler->shortages, &scheduler->dispatch, spec->policy->ignores_capacity, result);
    return true;
}
