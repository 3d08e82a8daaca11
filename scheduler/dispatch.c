#include "scheduler/dispatch.h"

#include <math.h>

#include "scheduler/job_power.h"

/* A bit for each pool that a job may use. */
static uint64_t pools_of(const wy_dispatch *dispatch, const wy_job *job)
{
    return job->pool == WY_ANY_POOL ? dispatch->open_pools : wy_fleet_pools_for(dispatch->fleet, job->pool);
}

static int first_pool(uint64_t pools)
{
    return __builtin_ctzll(pools);
}

static int64_t gpus_in(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    double gpus = job->size * (job->size_in_gpus ? 1 : dispatch->fleet->pools[pool].hardware.gpus);
    return (int64_t)(gpus - 1e-6) + 1; /* whole GPUs, forgiving the rounding in a third of a node */
}

static inline float scale_in(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    return (float)wy_job_scale(dispatch->fleet, job, pool);
}

/* Above the idle power that the budget has already paid for. */
static int64_t milliwatts_in(const wy_dispatch *dispatch, const wy_job *job, int pool, int64_t gpus)
{
    const wy_hardware *hardware = &dispatch->fleet->pools[pool].hardware;
    const wy_pool_trace *pool_trace =
        &dispatch->fleet->pool_traces[wy_pool_trace_index(dispatch->fleet, (size_t)job->trace, (size_t)pool)];
    double scale = scale_in(dispatch, job, pool), peak_w = scale < 0 ? pool_trace->least_w : pool_trace->peak_w;
    double node_w = scale * ((dispatch->power_rule == WY_BY_PEAK ? peak_w : pool_trace->mean_w) - hardware->idle_w);
    double milliwatts = ceil(1000 * node_w * (double)gpus / hardware->gpus - 1e-6);
    return (int64_t)CLAMP(milliwatts, 0, WY_MOST_MILLIWATTS);
}

static inline wy_allocation need_in(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    int64_t gpus = gpus_in(dispatch, job, pool);
    return (wy_allocation){gpus, dispatch->has_budget ? milliwatts_in(dispatch, job, pool, gpus) : 0,
                           dispatch->now + job->limit, pool};
}

static inline bool fits(wy_dispatch *dispatch, const wy_allocation *need)
{
    if (!wy_timeline_fits(&dispatch->gpus[need->pool], need->until, need->gpus))
        return false;
    if (!dispatch->has_budget || wy_timeline_fits(&dispatch->power, need->until, need->milliwatts))
        return true;
    dispatch->is_power_bound = true;
    return false;
}

static wy_outcome outcome_of(const wy_dispatch *dispatch, const wy_job *job, wy_job_state state, int pool, int64_t gpus)
{
    const wy_hardware *node = &dispatch->fleet->pools[pool].hardware;
    return (wy_outcome){job, state, dispatch->now, pool, node->counts_cores ? 0 : gpus, (double)gpus / node->gpus};
}

static void record_unstarted(wy_dispatch *dispatch, const wy_job *job, wy_job_state state)
{
    int pool = first_pool(pools_of(dispatch, job));
    wy_outcome outcome = outcome_of(dispatch, job, state, pool, gpus_in(dispatch, job, pool));
    wy_job_stats_record(dispatch->stats, &outcome);
}

void wy_dispatch_leave_waiting(wy_dispatch *dispatch, const wy_job *job)
{
    record_unstarted(dispatch, job, WY_WAITING);
}

static inline void start_job(wy_dispatch *dispatch, const wy_job *job, const wy_allocation *allocation)
{
    wy_tick end = dispatch->now + job->runtime;
    wy_outcome outcome = outcome_of(dispatch, job, end <= dispatch->period_length ? WY_FINISHED : WY_RUNNING,
                                    allocation->pool, allocation->gpus);
    wy_placement placement = {dispatch->now,
                              end,
                              outcome.nodes,
                              0,
                              (uint16_t)job->trace,
                              (uint16_t)allocation->pool,
                              scale_in(dispatch, job, allocation->pool)};
    if (job->starts_steady)
        placement.offset =
            (int32_t)dispatch->fleet->pool_traces[wy_pool_trace_index(dispatch->fleet, placement.trace, placement.pool)]
                .trace->loop_from;

    wy_timeline_hold(&dispatch->gpus[allocation->pool], allocation->until, allocation->gpus);
    if (dispatch->has_budget)
        wy_timeline_hold(&dispatch->power, allocation->until, allocation->milliwatts);
    if (!wy_events_push(dispatch->events, end, allocation) || !wy_placements_add(dispatch->placements, placement))
        dispatch->is_out_of_memory = true;
    wy_job_stats_record(dispatch->stats, &outcome);
}

/* The first tick from `from` on at which both resources allow the job, or WY_NEVER. */
static wy_tick first_fit(const wy_dispatch *dispatch, const wy_allocation *need, wy_tick from, bool ignores_jobs)
{
    wy_tick length = need->until - dispatch->now;
    while (from <= dispatch->period_length + WY_REJECT_HORIZON) {
        wy_tick start = wy_timeline_first_fit(&dispatch->gpus[need->pool], from, length, need->gpus, ignores_jobs);
        if (start == WY_NEVER || !dispatch->has_budget)
            return start;
        from = wy_timeline_first_fit(&dispatch->power, start, length, need->milliwatts, ignores_jobs);
        if (from == start)
            return start;
    }
    return WY_NEVER;
}

static inline bool can_ever_fit(const wy_dispatch *dispatch, const wy_allocation *need)
{
    if (need->gpus <= dispatch->gpus[need->pool].least_ahead &&
        (!dispatch->has_budget || need->milliwatts <= dispatch->power.least_ahead))
        return true;
    /* Nodes that arrive after the period are no reason to hold up the queue for all of it. */
    const wy_pool *pool = &dispatch->fleet->pools[need->pool];
    return need->gpus <=
               wy_stairs_most(&pool->nodes, MIN(dispatch->now, 0), dispatch->period_length) * pool->hardware.gpus &&
           first_fit(dispatch, need, dispatch->now, true) <= dispatch->period_length + WY_REJECT_HORIZON;
}

bool wy_dispatch_admit(wy_dispatch *dispatch, const wy_job *job)
{
    for (uint64_t pools = pools_of(dispatch, job); pools; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        if (can_ever_fit(dispatch, &need))
            return true;
    }
    record_unstarted(dispatch, job, WY_REJECTED);
    return false;
}

static inline bool start_if_it_fits(wy_dispatch *dispatch, const wy_job *job, bool *may_fit_later)
{
    bool was_power_bound = dispatch->is_power_bound;
    for (uint64_t pools = pools_of(dispatch, job); pools; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        if (fits(dispatch, &need)) {
            dispatch->is_power_bound = was_power_bound;
            start_job(dispatch, job, &need);
            return true;
        }
        *may_fit_later = *may_fit_later || can_ever_fit(dispatch, &need);
    }
    dispatch->is_power_bound = *may_fit_later ? dispatch->is_power_bound : was_power_bound;
    return false;
}

bool wy_dispatch_start(wy_dispatch *dispatch, const wy_job *job)
{
    bool may_fit_later = false;
    if (start_if_it_fits(dispatch, job, &may_fit_later))
        return true;
    if (!may_fit_later)
        record_unstarted(dispatch, job, WY_REJECTED);
    return !may_fit_later;
}

void wy_dispatch_force(wy_dispatch *dispatch, const wy_job *job)
{
    wy_allocation best = {0};
    int64_t least_lacking = INT64_MAX;
    for (uint64_t pools = pools_of(dispatch, job); pools && least_lacking > 0; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        if (need.gpus - dispatch->gpus[need.pool].free < least_lacking) {
            least_lacking = need.gpus - dispatch->gpus[need.pool].free;
            best = need;
        }
    }
    start_job(dispatch, job, &best);
}

wy_reservation wy_dispatch_reserve(const wy_dispatch *dispatch, const wy_job *job)
{
    wy_reservation reservation = {.start = WY_NEVER};
    wy_allocation reserved = {0};
    for (uint64_t pools = pools_of(dispatch, job); pools; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        wy_tick start = first_fit(dispatch, &need, dispatch->now + 1, false);
        if (start < reservation.start) {
            reservation = (wy_reservation){start, need.pool};
            reserved = need;
        }
    }
    if (reservation.start == WY_NEVER)
        return reservation;
    wy_tick from = reservation.start, to = from + job->limit;
    reservation.spare_gpus = wy_timeline_least_free(&dispatch->gpus[reservation.pool], from, to) - reserved.gpus;
    if (dispatch->has_budget)
        reservation.spare_milliwatts = wy_timeline_least_free(&dispatch->power, from, to) - reserved.milliwatts;
    return reservation;
}

bool wy_dispatch_backfill(wy_dispatch *dispatch, const wy_job *job, wy_reservation *reservation)
{
    bool was_power_bound = dispatch->is_power_bound;
    for (uint64_t pools = pools_of(dispatch, job); pools; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        bool overlaps = need.until > reservation->start;
        wy_resources taken = {overlaps && need.pool == reservation->pool ? need.gpus : 0,
                              overlaps ? need.milliwatts : 0};
        bool may_start = taken.gpus <= reservation->spare_gpus && taken.milliwatts <= reservation->spare_milliwatts &&
                         fits(dispatch, &need);
        dispatch->is_power_bound = was_power_bound; /* which speaks of the head alone */
        if (!may_start)
            continue;
        reservation->spare_gpus -= taken.gpus;
        reservation->spare_milliwatts -= taken.milliwatts;
        start_job(dispatch, job, &need);
        return true;
    }
    return false;
}

wy_resources wy_dispatch_least_need(const wy_dispatch *dispatch, const wy_job *job)
{
    wy_resources least = {INT64_MAX, INT64_MAX};
    for (uint64_t pools = pools_of(dispatch, job); pools; pools &= pools - 1) {
        wy_allocation need = need_in(dispatch, job, first_pool(pools));
        least = (wy_resources){MIN(least.gpus, need.gpus), MIN(least.milliwatts, need.milliwatts)};
    }
    return least;
}

wy_backfill_limits wy_dispatch_backfill_limits(const wy_dispatch *dispatch, const wy_reservation *reservation)
{
    wy_backfill_limits limits = {.later = {{reservation->start - dispatch->now, {0, reservation->spare_milliwatts}},
                                           {WY_NEVER, {INT64_MAX, INT64_MAX}}}};
    for (int pool = 0; pool < (int)dispatch->fleet->pool_count; pool++) {
        if (dispatch->fleet->pools[pool].is_closed)
            continue;
        int64_t free = dispatch->gpus[pool].free, spare = pool == reservation->pool ? reservation->spare_gpus : free;
        limits.now.gpus = MAX(limits.now.gpus, free);
        limits.later[0].after.gpus = MAX(limits.later[0].after.gpus, spare);
    }
    if (dispatch->has_budget) {
        limits.now.milliwatts = dispatch->power.free;
        limits.later[1].span = dispatch->power.next_change - dispatch->now;
        limits.later[1].after.milliwatts = wy_timeline_free_after_change(&dispatch->power);
    } else if (dispatch->fleet->pool_count == 1) {
        limits.later[1].span = dispatch->gpus[0].next_change - dispatch->now;
        limits.later[1].after.gpus = wy_timeline_free_after_change(&dispatch->gpus[0]);
    }
    return limits;
}
