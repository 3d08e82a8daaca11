/* Starting jobs. A job is whole if nothing can happen to it: it is then one placement and one event. */
#pragma once

#include "core/simd.h"
#include "scheduler/running/runs.h"

/* Starts a job, or a stopped one again, on what it needs. */
void wy_start_job(wy_runs *runs, const wy_job *job, const wy_allocation *need, wy_tick now);

/* The slow path of wy_place_whole_job(): the part of its run time that lies within the period. */
double wy_work_within_period(const wy_chain *chain, const wy_job *job, const wy_placement *placement);

/* Appends the placement of a whole job whose `need` is held, queues its end, counts its work and records its outcome.
 * False if memory ran out. */
WY_INLINED bool wy_place_whole_job(wy_runs *runs, const wy_tenancy *tenancy, const wy_job *job,
                                   const wy_allocation *need, wy_tick now)
{
    const wy_rules *rules = runs->chain.rules;
    int pool = need->pool;
    const wy_hardware *node = &tenancy->pool->hardware;
    const wy_pool_trace *played = &rules->fleet->pool_traces[wy_job_pool_trace(rules, job, pool)];
    wy_tick offset = wy_first_position(job, played), end = now + job->runtime;
    if (!rules->is_plain && (played->limited || node->speed != 1)) {
        double begins = offset ? wy_played_ticks(played, (double)offset) : 0;
        double ends = wy_played_ticks(played, (double)offset + (double)job->runtime / wy_job_speed(rules, job, pool));
        offset = (wy_tick)(begins + 0.5);
        end = now + wy_whole_ticks(ends - begins);
    }
    double nodes = (double)need->gpus / node->gpus;
    float scale = (float)wy_job_scale(rules->fleet, job, pool);
    double watts = nodes * scale * (played->mean_w - node->idle_w);

    wy_placement *placement = wy_placements_append(runs->chain.placements);
    wy_event *event = placement ? wy_events_add(runs->events, end) : NULL;
    if (!event) {
        wy_chain_lacks_memory(&runs->chain);
        return false;
    }
    *event = (wy_event){end, 0, (float)watts, {need->gpus, need->milliwatts, need->until, pool, need->tenant}};
    *placement = (wy_placement){
        now, end, nodes, (int32_t)offset, (uint16_t)job->trace, (uint16_t)pool, scale, .tenant = tenancy->mark};
    wy_causes_add_start(runs->causes, WY_JOB_STARTS, watts, played, now,
                        job->starts_steady ? played->trace->loop_from : 0);

    wy_tick length = runs->chain.period_length, held = MIN(end, length) - MAX(now, 0);
    if (held > 0) {
        double work = held == end - now ? (double)job->runtime : wy_work_within_period(&runs->chain, job, placement);
        wy_work *tally = tenancy->work;
        tally->useful += (double)need->gpus * (double)held;
        tally->done += (double)need->gpus * work * wy_job_work_factor(job, node);
    }
    wy_job_stats_record(runs->stats, &(wy_outcome){job, end <= length ? WY_FINISHED : WY_RUNNING, now,
                                                   end <= length ? end : WY_NEVER, 1, pool, need->gpus});
    return true;
}
