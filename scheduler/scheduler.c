#include "scheduler/scheduler.h"

#include <inttypes.h>
#include <math.h>

const wy_term wy_scheduler_terms[] = {
    {"jobs.drawn_limits", "jobs", "Jobs with a drawn limit",
     "Jobs that had no limit and were given one from jobs.limit_factor, where the schedule depends on limits."},
    {"fleet.overbooked_hours", "h", "Hours overbooked",
     "Time with more GPUs busy than in service, which takes an as-run replay or a job that outruns its limit."},
    {"fleet.overbooked_peak_gpus", "GPUs", "Most GPUs overbooked", "The most GPUs busy beyond those in service."},
    {"power_budget.bound_hours", "h", "Hours the budget bound",
     "Time during which a job that was next to start had its GPUs but not the power."},
    {0},
};

struct wy_scheduler {
    wy_placement_source source;
    wy_scheduler_spec spec;
    wy_dispatch dispatch;
    void *queue;
    wy_tick next_pass;   /* that the policy asked for */
    wy_tick next_change; /* of any capacity */

    bool is_constant; /* no capacity changes, there is no budget, and nothing can be overbooked */

    int64_t most_overbooked;
    wy_tick overbooked_ticks, bound_ticks;
};

static void change_capacity(wy_scheduler *self)
{
    wy_dispatch *dispatch = &self->dispatch;
    self->next_change = WY_NEVER;
    for (size_t i = 0; i < dispatch->fleet->pool_count + dispatch->has_budget; i++) {
        wy_timeline *timeline = i < dispatch->fleet->pool_count ? &dispatch->gpus[i] : &dispatch->power;
        wy_timeline_advance(timeline, dispatch->now);
        self->next_change = MIN(self->next_change, timeline->next_change);
    }
    dispatch->has_freed = true;
}

/* Counts the time up to `now` as the last pass left things. */
static void count_shortages(wy_scheduler *self, wy_tick now)
{
    wy_dispatch *dispatch = &self->dispatch;
    wy_tick elapsed = now - MAX(dispatch->now, 0);
    int64_t overbooked = 0;
    for (size_t i = 0; i < dispatch->fleet->pool_count; i++)
        overbooked += MAX(-dispatch->gpus[i].free, 0);
    if (elapsed > 0 && overbooked) {
        self->overbooked_ticks += elapsed;
        self->most_overbooked = MAX(self->most_overbooked, overbooked);
    }
    if (elapsed > 0 && dispatch->is_power_bound)
        self->bound_ticks += elapsed;
    dispatch->is_power_bound = false;
}

static void run_tick(wy_scheduler *self, wy_tick now)
{
    wy_dispatch *dispatch = &self->dispatch;
    if (!self->is_constant)
        count_shortages(self, now);
    dispatch->now = now;
    for (const wy_allocation *allocation; (allocation = wy_events_pop(dispatch->events));)
        wy_dispatch_release(dispatch, allocation);
    if (now >= self->next_change)
        change_capacity(self);
    self->next_pass = self->spec.policy->pass(self->queue, dispatch);
    dispatch->has_freed = false;
}

static bool advance(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error)
{
    wy_scheduler *self = (wy_scheduler *)source;
    self->dispatch.placements = placements;
    while (!self->dispatch.is_out_of_memory) {
        wy_tick planned = MIN(self->next_pass, self->next_change), arrival = self->dispatch.arrivals.head->submit;
        planned = MIN(planned, arrival > self->dispatch.now ? arrival : WY_NEVER);
        wy_tick now = wy_events_advance(self->dispatch.events, MIN(planned, until));
        if (now == until)
            return true;
        run_tick(self, now);
    }
    return wy_fail_system(error, "not enough memory for the jobs that wait and run after %.1f days; lower the demand",
                          wy_hours(self->dispatch.now) / 24);
}

/* Returns whether any capacity ever falls. */
static bool init_timelines(wy_scheduler *self)
{
    const wy_scheduler_spec *spec = &self->spec;
    g_autoptr(GArray) power = wy_changes_new();
    bool falls = false;
    for (size_t i = 0; i < spec->fleet->pool_count + self->dispatch.has_budget; i++) {
        wy_stairs capacity;
        if (i < spec->fleet->pool_count) {
            const wy_pool *pool = &spec->fleet->pools[i];
            g_autoptr(GArray) gpus = wy_changes_new();
            wy_changes_add_stairs(gpus, &pool->nodes, pool->hardware.gpus);
            wy_changes_add_stairs(power, &pool->nodes, -llround(pool->hardware.idle_w * 1000));
            capacity = wy_stairs_new(0, gpus);
        } else {
            wy_changes_add_stairs(power, spec->budget_milliwatts, 1);
            wy_changes_add_stairs(power, &spec->fleet->other_milliwatts, -1);
            capacity = wy_stairs_new(0, power);
        }
        for (size_t stair = 1; stair < capacity.count; stair++)
            falls = falls || capacity.stairs[stair].amount < capacity.stairs[stair - 1].amount;
        wy_timeline_init(i < spec->fleet->pool_count ? &self->dispatch.gpus[i] : &self->dispatch.power, capacity,
                         spec->policy->reserves);
    }
    change_capacity(self);
    return falls;
}

wy_scheduler *wy_scheduler_new(const wy_scheduler_spec *spec, GError **error)
{
    wy_job_stats *stats = wy_job_stats_new(spec->period->length, spec->step, spec->listener, error);
    if (!stats)
        return NULL;
    wy_scheduler *self = g_new(wy_scheduler, 1);
    *self = (wy_scheduler){.source = {advance},
                           .spec = *spec,
                           .dispatch = {.now = -spec->period->warmup,
                                        .fleet = spec->fleet,
                                        .open_pools = wy_fleet_open_pools(spec->fleet),
                                        .period_length = spec->period->length,
                                        .has_budget = spec->budget_milliwatts != NULL,
                                        .power_rule = spec->power_rule,
                                        .stats = stats},
                           .queue = spec->policy->new_queue ? spec->policy->new_queue(spec->backfill_depth) : NULL};
    bool falls = init_timelines(self);
    self->is_constant = !falls && !spec->budget_milliwatts && !spec->policy->ignores_capacity;
    bool needs_limits = spec->policy->reads_limits || (falls && !spec->policy->ignores_capacity);
    self->dispatch.arrivals = (wy_arrivals){.source = spec->jobs,
                                            .limits = needs_limits ? wy_random_new(spec->seed, "limits") : NULL,
                                            .least_factor = spec->least_limit_factor,
                                            .most_factor = spec->most_limit_factor};
    wy_arrivals_read(&self->dispatch.arrivals);
    self->next_pass = self->dispatch.now = MIN(self->dispatch.now, self->dispatch.arrivals.head->submit);
    self->dispatch.events = wy_events_new(self->dispatch.now);
    return self;
}

void wy_scheduler_free(wy_scheduler *scheduler)
{
    if (!scheduler)
        return;
    for (size_t i = 0; i < WY_MOST_POOLS; i++)
        wy_timeline_clear(&scheduler->dispatch.gpus[i]);
    wy_timeline_clear(&scheduler->dispatch.power);
    wy_events_free(scheduler->dispatch.events);
    wy_job_stats_free(scheduler->dispatch.stats);
    if (scheduler->queue)
        scheduler->spec.policy->free_queue(scheduler->queue);
    gsl_rng_free(scheduler->dispatch.arrivals.limits);
    g_free(scheduler);
}

wy_placement_source *wy_scheduler_placements(wy_scheduler *scheduler)
{
    return &scheduler->source;
}

bool wy_scheduler_count_waiting(wy_scheduler *scheduler, size_t most)
{
    wy_dispatch *dispatch = &scheduler->dispatch;
    count_shortages(scheduler, scheduler->spec.period->length);
    dispatch->now = scheduler->spec.period->length;
    for (wy_job job; scheduler->queue && scheduler->spec.policy->take(scheduler->queue, &job);)
        if (scheduler->spec.policy->ignores_capacity || wy_dispatch_admit(dispatch, &job))
            wy_dispatch_leave_waiting(dispatch, &job);
    for (const wy_job *job; most && (job = wy_dispatch_arrival(dispatch));
         most--, wy_arrivals_next(&dispatch->arrivals))
        if (wy_dispatch_admit(dispatch, job))
            wy_dispatch_leave_waiting(dispatch, job);
    return most > 0;
}

bool wy_scheduler_report(wy_scheduler *scheduler, wy_result *result, GError **error)
{
    const wy_scheduler_spec *spec = &scheduler->spec;
    wy_scheduler_count_waiting(scheduler, SIZE_MAX);
    if (!wy_job_stats_report(scheduler->dispatch.stats, result, error))
        return false;

    wy_result_declare(result, wy_scheduler_terms);
    wy_result_set_count(result, scheduler->dispatch.arrivals.drawn_limits, "jobs.drawn_limits");
    if (scheduler->dispatch.arrivals.drawn_limits)
        wy_result_warn(result,
                       "%" PRId64 " jobs had no limit, so the scheduler planned on their run time times a draw from %g "
                       "to %g (jobs.limit_factor)",
                       scheduler->dispatch.arrivals.drawn_limits, spec->least_limit_factor, spec->most_limit_factor);
    wy_result_set(result, wy_hours(scheduler->overbooked_ticks), "fleet.overbooked_hours");
    wy_result_set_count(result, scheduler->most_overbooked, "fleet.overbooked_peak_gpus");
    if (scheduler->overbooked_ticks)
        wy_result_warn(
            result,
            "for %.3g h, jobs held up to %" PRId64
            " more GPUs than were in service, and the load counts them all, so it.ceiling_kw does not hold; %s",
            wy_hours(scheduler->overbooked_ticks), scheduler->most_overbooked,
            spec->policy->ignores_capacity ? "check the fleet's size against the log" : "they outran their limits");
    if (spec->budget_milliwatts)
        wy_result_set(result, wy_hours(scheduler->bound_ticks), "power_budget.bound_hours");
    return true;
}
