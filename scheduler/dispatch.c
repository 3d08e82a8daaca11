#include "scheduler/dispatch.h"

#include "scheduler/running/victims.h"

static inline bool pauses_for_starts(const wy_dispatch *dispatch, int tenant)
{
    return dispatch->rules.pauses_for_starts >> tenant & 1;
}

/* All of it but `until`, which most tries to start a job do not get to. */
static inline wy_allocation amounts_in(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    const wy_rules *rules = &dispatch->rules;
    wy_allocation need = {wy_job_gpus_on(job, &rules->fleet->pools[pool].hardware), .pool = pool,
                          .tenant = job->tenant};
    if (wy_resources_has_power(&dispatch->resources, &need))
        need.milliwatts = wy_job_milliwatts(rules, job, pool, need.gpus)[rules->start_level];
    return need;
}

static inline wy_tick span_of(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need)
{
    if (dispatch->rules.is_plain || !job->limit)
        return job->limit;
    return wy_job_span(&dispatch->rules, job, need->pool, need->gpus,
                       job->run ? wy_runs_at(&dispatch->runs, job->run)->saved_work : 0);
}

static inline wy_allocation need_in(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    wy_allocation need = amounts_in(dispatch, job, pool);
    need.until = dispatch->now + span_of(dispatch, job, &need);
    return need;
}

wy_allocation wy_dispatch_need(const wy_dispatch *dispatch, const wy_job *job, int pool)
{
    return need_in(dispatch, job, pool);
}

static inline bool would_be_paused(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need)
{
    return pauses_for_starts(dispatch, job->tenant) && dispatch->now >= dispatch->runs.uncounted_until &&
           wy_dispatch_unpaused_need(dispatch, job, need) > wy_steps_room(&dispatch->runs, job->tenant);
}

static inline bool power_fits(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need)
{
    return wy_power_fits(&dispatch->resources, need) && !would_be_paused(dispatch, job, need);
}

bool wy_dispatch_fits(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need)
{
    return wy_gpus_fit(&dispatch->resources, need) && wy_quota_fits(&dispatch->resources, need) &&
           power_fits(dispatch, job, need);
}

/* Of a job that needs the power for `power_length` ticks, or not at all if that is below zero. */
static wy_tick first_fit(const wy_dispatch *dispatch, const wy_allocation *need, wy_tick power_length, wy_tick from,
                         bool ignores_jobs)
{
    const wy_resources *resources = &dispatch->resources;
    while (from <= dispatch->period_length + WY_REJECT_HORIZON) {
        wy_tick start = wy_timeline_first_fit(&resources->gpus[need->pool], from, need->until - dispatch->now,
                                              need->gpus, ignores_jobs);
        if (start == WY_NEVER || power_length < 0)
            return start;
        from = wy_timeline_first_fit(&resources->power, start, power_length, need->milliwatts, ignores_jobs);
        if (from == start)
            return start;
    }
    return WY_NEVER;
}

wy_tick wy_dispatch_first_fit(const wy_dispatch *dispatch, const wy_allocation *need, wy_tick from)
{
    return first_fit(dispatch, need,
                     wy_resources_has_power(&dispatch->resources, need) ? need->until - dispatch->now : -1, from,
                     false);
}

/* It reads only the amounts of `need`. */
static inline bool can_ever_fit(const wy_dispatch *dispatch, const wy_job *job, const wy_allocation *need)
{
    const wy_resources *resources = &dispatch->resources;
    if (wy_resources_has_quota(resources, need) && need->gpus > wy_timeline_capacity(&resources->quotas[need->tenant]))
        return false;
    bool is_shed = pauses_for_starts(dispatch, job->tenant);
    int64_t milliwatts = is_shed ? wy_dispatch_unpaused_need(dispatch, job, need) : need->milliwatts;
    if (need->gpus <= resources->gpus[need->pool].least_ahead &&
        (!resources->has_budget || milliwatts <= resources->power.least_ahead))
        return true;
    /* Nodes that arrive after the period are no reason to hold up the queue for all of it. */
    const wy_pool *pool = &dispatch->rules.fleet->pools[need->pool];
    wy_tick span = span_of(dispatch, job, need), power_length = !resources->has_budget ? -1 : is_shed ? 1 : span;
    wy_allocation unpaused = {need->gpus, milliwatts, dispatch->now + span, need->pool, need->tenant};
    return need->gpus <=
               wy_stairs_most(&pool->nodes, MIN(dispatch->now, 0), dispatch->period_length) * pool->hardware.gpus &&
           first_fit(dispatch, &unpaused, power_length, dispatch->now, true) <=
               dispatch->period_length + WY_REJECT_HORIZON;
}

static void record_unfinished(wy_dispatch *dispatch, const wy_job *job, wy_job_state state)
{
    wy_runs_record_unfinished(&dispatch->runs, job, state, __builtin_ctzll(wy_dispatch_pools(dispatch, job)),
                              dispatch->now);
}

void wy_dispatch_leave_waiting(wy_dispatch *dispatch, const wy_job *job)
{
    record_unfinished(dispatch, job, WY_WAITING);
}

bool wy_dispatch_admit(wy_dispatch *dispatch, const wy_job *job)
{
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools;) {
        wy_allocation need = amounts_in(dispatch, job, wy_take_first(&pools));
        if (can_ever_fit(dispatch, job, &need))
            return true;
    }
    record_unfinished(dispatch, job, WY_REJECTED);
    return false;
}

static bool start_by_preempting(wy_dispatch *dispatch, const wy_job *job, uint64_t pools)
{
    while (pools) {
        wy_allocation need = need_in(dispatch, job, wy_take_first(&pools));
        if (!would_be_paused(dispatch, job, &need) && wy_preempt_for(&dispatch->runs, &need, dispatch->now)) {
            wy_start_job(&dispatch->runs, job, &need, dispatch->now);
            return true;
        }
    }
    return false;
}

bool wy_dispatch_start(wy_dispatch *dispatch, const wy_job *job, uint64_t pools, uint64_t *waits_for)
{
    bool may_fit_later = false, lacks_only_power = false;
    *waits_for = 0;
    for (uint64_t own = wy_dispatch_pools(dispatch, job); own;) {
        wy_allocation need = amounts_in(dispatch, job, wy_take_first(&own));
        bool may_take = pools >> need.pool & 1 && wy_quota_fits(&dispatch->resources, &need);
        bool has_gpus = may_take && need.gpus <= dispatch->resources.gpus[need.pool].free;
        if (has_gpus) {
            need.until = dispatch->now + span_of(dispatch, job, &need);
            has_gpus = wy_gpus_fit(&dispatch->resources, &need);
        }
        if (has_gpus && power_fits(dispatch, job, &need)) {
            wy_start_job(&dispatch->runs, job, &need, dispatch->now);
            return true;
        }
        bool fits_later = can_ever_fit(dispatch, job, &need);
        may_fit_later |= fits_later;
        lacks_only_power |= has_gpus;
        *waits_for |= (uint64_t)(may_take && fits_later) << need.pool;
    }
    if (!may_fit_later) {
        record_unfinished(dispatch, job, WY_REJECTED);
        return true;
    }
    if (dispatch->rules.victims[job->tenant] && start_by_preempting(dispatch, job, *waits_for))
        return true;
    dispatch->is_power_bound |= lacks_only_power;
    return false;
}

void wy_dispatch_force(wy_dispatch *dispatch, const wy_job *job)
{
    wy_allocation best = {0};
    int64_t least_lacking = INT64_MAX;
    for (uint64_t pools = wy_dispatch_pools(dispatch, job); pools && least_lacking > 0;) {
        wy_allocation need = need_in(dispatch, job, wy_take_first(&pools));
        if (need.gpus - dispatch->resources.gpus[need.pool].free < least_lacking) {
            least_lacking = need.gpus - dispatch->resources.gpus[need.pool].free;
            best = need;
        }
    }
    wy_start_job(&dispatch->runs, job, &best, dispatch->now);
}
