#include "scheduler/running/start.h"

/* The part of its run time that lies in [from, to), of a job that the period cuts. */
static double work_within(const wy_rules *rules, const wy_job *job, const wy_placement *placement, wy_tick from,
                          wy_tick to)
{
    const wy_pool_trace *played = &rules->fleet->pool_traces[wy_job_pool_trace(rules, job, placement->pool)];
    double position = (double)wy_first_position(job, played), begins = wy_played_ticks(played, position);
    double speed = wy_job_speed(rules, job, placement->pool), work = (double)job->runtime;
    if (to < placement->end)
        work = (wy_plain_ticks(played, begins + (double)(to - placement->start)) - position) * speed;
    if (from > placement->start)
        work -= (wy_plain_ticks(played, begins + (double)(from - placement->start)) - position) * speed;
    return work;
}

void wy_count_whole_jobs(wy_runs *runs, const wy_job *jobs, size_t count)
{
    if (!count)
        return;
    const wy_chain *chain = &runs->chain;
    const wy_placement *placements = chain->placements->items + chain->placements->count - count;
    int pool = placements->pool;
    const wy_hardware *node = &chain->rules->fleet->pools[pool].hardware;
    wy_work *tally = wy_chain_work(chain, &(wy_allocation){.pool = pool, .tenant = jobs->tenant});
    double useful = tally->useful, done = tally->done;
    for (size_t i = 0; i < count; i++) {
        wy_tick from = MAX(placements[i].start, 0), to = MIN(placements[i].end, chain->period_length);
        if (to <= from)
            continue;
        double gpus = (double)wy_placement_gpus(&placements[i], node->gpus);
        double work = to - from == placements[i].end - placements[i].start
                          ? (double)jobs[i].runtime
                          : work_within(chain->rules, &jobs[i], &placements[i], from, to);
        useful += gpus * (double)(to - from);
        done += gpus * work * wy_job_work_factor(chain->rules, &jobs[i], pool);
    }
    tally->useful = useful;
    tally->done = done;
    wy_job_stats_record_whole(runs->stats, jobs, placements, count);
}

static bool escapes_the_budget(const wy_runs *runs, const wy_job *job, int pool, wy_tick now)
{
    if (!runs->counts_power)
        return true;
    if (runs->level || runs->uncounted_until <= now)
        return false;
    const wy_rules *rules = runs->chain.rules;
    double stretch = wy_cap_level_power(rules->levels, wy_job_pool_trace(rules, job, pool), 0)->most_stretch;
    return (double)job->runtime * stretch < (double)(runs->uncounted_until - now - 1) * wy_job_speed(rules, job, pool);
}

void wy_start_job(wy_runs *runs, const wy_job *job, const wy_allocation *need, wy_tick now)
{
    wy_resources_hold(runs->resources, need, 1);
    runs->starts++;
    if (job->run || !wy_jobs_are_whole(runs, need) || !escapes_the_budget(runs, job, need->pool, now))
        wy_runs_start(runs, job, need, now);
    else if (wy_place_whole_job(runs, job, need, now))
        wy_count_whole_jobs(runs, job, 1);
}
