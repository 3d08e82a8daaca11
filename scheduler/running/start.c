#include "scheduler/running/start.h"

double wy_work_within_period(const wy_chain *chain, const wy_job *job, const wy_placement *placement)
{
    const wy_rules *rules = chain->rules;
    wy_tick from = MAX(placement->start, 0), to = MIN(placement->end, chain->period_length);
    const wy_pool_trace *played = &rules->fleet->pool_traces[wy_job_pool_trace(rules, job, placement->pool)];
    double position = (double)wy_first_position(job, played), begins = wy_played_ticks(played, position);
    double speed = wy_job_speed(rules, job, placement->pool), work = (double)job->runtime;
    if (to < placement->end)
        work = (wy_plain_ticks(played, begins + (double)(to - placement->start)) - position) * speed;
    if (from > placement->start)
        work -= (wy_plain_ticks(played, begins + (double)(from - placement->start)) - position) * speed;
    return work;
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
    wy_tenancy *tenancy = wy_runs_tenancy(runs, need->tenant, need->pool);
    if (job->run || !tenancy->are_whole || !escapes_the_budget(runs, job, need->pool, now))
        wy_runs_start(runs, tenancy, job, need, now);
    else
        wy_place_whole_job(runs, tenancy, job, need, now);
}
