#include "scheduler/rules.h"

#include <math.h>

#include "scheduler/running/failures.h"

size_t wy_power_steps_find(const wy_power_steps *steps, wy_power_step step)
{
    size_t index = 0;
    while (index < steps->count && steps->items[index] != step)
        index++;
    return index;
}

static bool slows_or_speeds(const wy_fleet *fleet)
{
    for (size_t i = 0; i < wy_pool_trace_count(fleet); i++)
        if (fleet->pool_traces[i].limited || fleet->pools[i % fleet->pool_count].hardware.speed != 1)
            return true;
    return false;
}

wy_rules wy_rules_of(const wy_fleet *fleet, wy_tenants tenants, const wy_cap_levels *levels, wy_power_rule power_rule,
                     const wy_power_steps *steps)
{
    size_t hold = wy_power_steps_find(steps, WY_HOLD), cap = wy_power_steps_find(steps, WY_CAP),
           pause = wy_power_steps_find(steps, WY_PAUSE);
    wy_rules rules = {fleet,
                      tenants,
                      levels,
                      power_rule,
                      .start_level = cap < hold ? levels->count - 1 : 0,
                      .pause_level = cap < pause ? levels->count - 1 : 0,
                      .is_plain = levels->count == 1 && !slows_or_speeds(fleet),
                      .counted = g_new0(wy_counted_job *, wy_pool_trace_count(fleet))};
    for (size_t i = 0; i < tenants.count; i++) {
        const wy_tenant *tenant = &tenants.items[i];
        rules.pausable |= (uint64_t)(tenant->is_preemptible && pause < steps->count) << i;
        rules.is_plain &= !tenant->checkpoint.every && !tenant->checkpoint.restart;
        for (size_t other = 0; other < tenants.count; other++)
            if (tenants.items[other].is_preemptible && tenants.items[other].priority < tenant->priority)
                rules.victims[i] |= UINT64_C(1) << other;
        rules.preempted |= rules.victims[i];
    }
    rules.pauses_for_starts = pause < hold ? rules.pausable : 0;
    return rules;
}

void wy_rules_clear(wy_rules *rules)
{
    for (size_t i = 0; i < wy_pool_trace_count(rules->fleet); i++)
        g_free(rules->counted[i]);
    g_free(rules->counted);
}

wy_tick wy_optimal_interval(const wy_checkpoint *checkpoint, const wy_pool *pool, double nodes)
{
    /* Young (1974), and the first order of Daly (2006): sqrt(2 x save x mean time to failure). */
    double rate = pool->failures ? pool->failures->rate * nodes : 0;
    return rate > 0 ? wy_whole_ticks(sqrt(2 * (double)checkpoint->takes / rate)) : WY_NEVER;
}

double wy_checkpoint_node_w(const wy_checkpoint *checkpoint, const wy_hardware *hardware)
{
    return wy_floored_node_w(hardware, isnan(checkpoint->node_w) ? hardware->idle_w : checkpoint->node_w);
}

wy_tick wy_job_span(const wy_rules *rules, const wy_job *job, int pool, int64_t gpus, double saved_work)
{
    const wy_checkpoint *checkpoint = &rules->tenants.items[job->tenant].checkpoint;
    const wy_pool *where = &rules->fleet->pools[pool];
    double stretch =
        wy_cap_level_power(rules->levels, wy_job_pool_trace(rules, job, pool), rules->start_level)->most_stretch;
    wy_tick running = wy_whole_ticks(((double)job->limit - saved_work) / wy_job_speed(rules, job, pool) * stretch);
    wy_tick restart = job->run ? checkpoint->restart : 0;
    if (!checkpoint->every)
        return running + restart;
    wy_tick saves = (running - 1) / wy_save_interval(checkpoint, where, (double)gpus / where->hardware.gpus);
    return wy_whole_ticks((double)running + (double)saves * (double)checkpoint->takes) + restart;
}

const int64_t *wy_count_job(const wy_rules *rules, const wy_job *job, int pool, int64_t gpus, float scale)
{
    const wy_hardware *hardware = &rules->fleet->pools[pool].hardware;
    const wy_checkpoint *checkpoint = &rules->tenants.items[job->tenant].checkpoint;
    size_t index = wy_job_pool_trace(rules, job, pool);
    const wy_limited_levels *power = wy_cap_level_power(rules->levels, index, 0);
    wy_counted_job **last = &rules->counted[index];
    if (!*last)
        *last = g_malloc(sizeof **last + rules->levels->count * sizeof(int64_t));
    **last = (wy_counted_job){gpus, scale, job->tenant};
    int64_t *milliwatts = (*last)->milliwatts;
    bool by_peak = rules->power_rule == WY_BY_PEAK;
    double least_w = 0;
    if (by_peak && (checkpoint->takes || checkpoint->restart))
        least_w = MAX(wy_checkpoint_node_w(checkpoint, hardware) - hardware->idle_w, 0);
    double nodes = (double)gpus / hardware->gpus;
    for (size_t i = 0; i < rules->levels->count; i++) {
        double peak_w = scale < 0 ? MIN(rules->fleet->pool_traces[index].least_w, power[i].peak_w) : power[i].peak_w;
        double node_w = scale * ((by_peak ? peak_w : power[i].mean_w) - hardware->idle_w);
        double exact = 1000 * MAX(node_w, least_w) * nodes;
        milliwatts[i] = (int64_t)(MIN(exact, WY_MOST_MILLIWATTS) * (1 - 1e-14) + (1 - 1e-6)); /* up, but for rounding */
    }
    return milliwatts;
}
