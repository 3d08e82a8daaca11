#include "scheduler/running/run.h"

#include <math.h>

void wy_chain_lacks_memory(wy_chain *chain)
{
    if (!chain->error)
        (void)wy_fail_system(&chain->error, "not enough memory for the jobs that wait and run; lower the demand");
}

static inline double played_ticks(const wy_pool_trace *played, double plain)
{
    return played->limited ? wy_played_ticks(played, plain) : plain;
}

static inline double plain_ticks(const wy_pool_trace *played, double ticks)
{
    return played->limited ? wy_plain_ticks(played, ticks) : ticks;
}

/* Adds a placement that draws nothing yet; NULL if memory ran out. It is written in place, as the processor stalls on
 * copying a struct whose fields it has just stored. */
static inline wy_placement *place(wy_chain *chain, const wy_run *run, wy_tick start, wy_tick end)
{
    uint16_t trace = (uint16_t)run->job.trace, pool = (uint16_t)run->held.pool;
    uint8_t tenant = run->tenancy->mark;
    wy_placement *placement = wy_placements_append(chain->placements);
    if (placement)
        *placement = (wy_placement){start, end, run->nodes, .trace = trace, .pool = pool, .tenant = tenant};
    else
        wy_chain_lacks_memory(chain);
    return placement;
}

void wy_run_attempt(wy_run *run, const wy_chain *chain)
{
    const wy_rules *rules = chain->rules;
    const wy_checkpoint *checkpoint = run->tenancy->checkpoint;
    const wy_job *job = &run->job;
    int pool = run->held.pool;
    run->pool_trace = wy_job_pool_trace(rules, job, pool);
    run->speed = wy_job_speed(rules, job, pool);
    if (!run->attempts++) {
        run->saved_position = (double)wy_first_position(job, &rules->fleet->pool_traces[run->pool_trace]);
        run->saved_work = 0;
    }
    run->nodes = (double)run->held.gpus / run->tenancy->pool->hardware.gpus;
    run->scale = (float)wy_job_scale(rules->fleet, job, pool);
    run->interval = wy_save_interval(checkpoint, run->tenancy->pool, run->nodes);
    run->position = run->saved_position;
    run->last_position = run->position + ((double)job->runtime - run->saved_work) / run->speed;
    run->phase = run->attempts > 1 && checkpoint->restart ? WY_RESTARTING : WY_WORKING;
    run->left = run->phase == WY_RESTARTING ? checkpoint->restart : run->interval;
    run->is_paused = false;
    run->watts = 0;
}

bool wy_run_begin_untouched(wy_run *run, wy_chain *chain, double most_w, wy_tick now)
{
    const wy_hardware *hardware = &run->tenancy->pool->hardware;
    const wy_pool_trace *played = &chain->rules->fleet->pool_traces[run->pool_trace];
    double watts = run->nodes * run->scale * (played->mean_w - hardware->idle_w);
    if (run->attempts > 1 || now < 0 || run->level || played->limited || !(fabs(watts) < most_w))
        return false;
    wy_tick working = wy_whole_ticks(run->last_position - run->position), takes = run->tenancy->checkpoint->takes;
    run->due = now + working;
    run->form = 0;
    if (takes && working > run->interval) {
        if (working != played->trace->length || run->position != 0 || run->scale != 1 || hardware->limits.floor_w > 0)
            return false;
        if (!(run->form = wy_form_with_saves(chain->derived, run->pool_trace, run->held.tenant, run->interval)))
            return false;
        run->due += (uint32_t)(working - 1) / (uint32_t)run->interval * takes;
    }
    run->watts = watts;
    return run->is_untouched = run->is_quiet = run->ends_when_due = true;
}

void wy_run_end_untouched(wy_run *run, wy_chain *chain)
{
    wy_placement *placement = place(chain, run, run->first_start, run->due);
    if (placement) {
        placement->offset = (int32_t)run->position;
        placement->scale = run->scale;
        placement->form = run->form;
    }
    wy_tick working = wy_whole_ticks(run->last_position - run->position);
    run->tenancy->work->checkpoint += (double)run->held.gpus * (double)(run->due - run->first_start - working);
    run->unsaved_ticks = (double)working;
    run->unsaved_work = (double)run->job.runtime;
    wy_run_keep_work(run);
    run->is_untouched = false;
}

void wy_run_begin_piece(wy_run *run, wy_chain *chain, wy_tick now)
{
    const wy_hardware *hardware = &run->tenancy->pool->hardware;
    run->since = run->placed = now;
    run->due = run->is_paused ? WY_NEVER : now + run->left;
    run->ends_when_due = false;
    if (run->is_paused || run->phase != WY_WORKING) {
        run->watts = run->is_paused
                         ? 0
                         : run->nodes * (wy_checkpoint_node_w(run->tenancy->checkpoint, hardware) - hardware->idle_w);
        return;
    }
    run->played = run->level && !chain->error
                      ? wy_capped_trace(chain->derived, run->pool_trace, run->level, &chain->error)
                      : NULL;
    if (!run->played) {
        run->played = &chain->rules->fleet->pool_traces[run->pool_trace];
        run->level = 0;
    }
    run->played_since = played_ticks(run->played, run->position);
    run->watts = run->nodes * run->scale * (run->played->mean_w - hardware->idle_w);
    wy_tick rest = wy_whole_ticks(played_ticks(run->played, run->last_position) - run->played_since);
    run->ends_when_due = rest <= run->left;
    run->due = now + MIN(rest, run->left);
}

static int32_t offset_at(const wy_run *run, wy_tick tick)
{
    const wy_trace *trace = run->played->trace;
    wy_tick offset = (wy_tick)(run->played_since + 0.5);
    if (offset > trace->length && run->played->limited) /* whose loop is rounded to whole ticks */
        offset = wy_played_offset(run->played, run->position);
    offset += tick - run->since;
    return (int32_t)(offset < trace->length ? offset
                                            : trace->length + wy_trace_position(trace, offset) - trace->loop_from);
}

void wy_run_place(wy_run *run, wy_chain *chain, wy_tick now)
{
    wy_tick from = run->placed;
    run->placed = now;
    wy_placement *placement = run->is_paused || now <= MAX(from, 0) ? NULL : place(chain, run, from, now);
    if (placement && run->phase == WY_WORKING) {
        placement->offset = offset_at(run, from);
        placement->scale = run->scale;
        placement->form = run->level;
    } else if (placement) {
        placement->flat_w = (float)(run->watts / run->nodes);
    }
}

static double position_at(const wy_run *run, wy_tick tick)
{
    if (tick == run->since)
        return run->position;
    if (tick == run->due && run->ends_when_due)
        return run->last_position;
    return plain_ticks(run->played, run->played_since + (double)(tick - run->since));
}

void wy_run_end_piece(wy_run *run, wy_chain *chain, wy_tick now)
{
    wy_run_place(run, chain, now);
    if (run->is_paused)
        return;
    wy_tick from = MIN(MAX(run->since, 0), now);
    double ticks = (double)(now - from);
    run->left -= now - run->since;
    if (run->phase == WY_WORKING) {
        double position = position_at(run, now);
        run->unsaved_ticks += ticks;
        run->unsaved_work += (position - position_at(run, from)) * run->speed;
        run->position = position;
        return;
    }
    wy_work *tally = run->tenancy->work;
    *(run->phase == WY_SAVING ? &tally->checkpoint : &tally->restart) += (double)run->held.gpus * ticks;
    double stated_w = run->tenancy->checkpoint->node_w, idle_w = run->tenancy->pool->hardware.idle_w;
    tally->floor_w_ticks += (run->watts - (isnan(stated_w) ? 0 : run->nodes * (stated_w - idle_w))) * ticks;
}

void wy_run_next_phase(wy_run *run)
{
    wy_tick takes = run->tenancy->checkpoint->takes;
    if (run->ends_when_due) {
        wy_run_keep_work(run);
        run->phase = WY_OFF;
        return;
    }
    if (run->phase == WY_WORKING && takes) {
        run->phase = WY_SAVING;
        run->left = takes;
        return;
    }
    if (run->phase != WY_RESTARTING) {
        wy_run_keep_work(run);
        run->saved_work += (run->position - run->saved_position) * run->speed;
        run->saved_position = run->position;
    }
    run->phase = WY_WORKING;
    run->left = run->interval;
}

void wy_run_catch_up(wy_run *run, wy_chain *chain, wy_tick now)
{
    if (run->is_untouched)
        wy_run_begin_piece(run, chain, run->first_start);
    run->is_untouched = false;
    while (run->due <= now && !run->ends_when_due) {
        wy_tick due = run->due;
        wy_run_end_piece(run, chain, due);
        wy_run_next_phase(run);
        wy_run_begin_piece(run, chain, due);
    }
}

wy_tick wy_run_end(const wy_run *run)
{
    if (run->ends_when_due || run->is_paused)
        return run->due;
    bool works = run->phase == WY_WORKING;
    wy_tick rest = wy_whole_ticks(run->last_position - run->position) - (works ? run->left : 0);
    wy_tick saves = works + (rest - 1) / run->interval;
    return run->due + wy_whole_ticks((double)rest + (double)saves * (double)run->tenancy->checkpoint->takes);
}

void wy_run_keep_work(wy_run *run)
{
    wy_work *tally = run->tenancy->work;
    tally->useful += (double)run->held.gpus * run->unsaved_ticks;
    tally->done +=
        (double)run->held.gpus * run->unsaved_work * wy_job_work_factor(&run->job, &run->tenancy->pool->hardware);
    run->unsaved_ticks = run->unsaved_work = 0;
}

void wy_run_lose_work(wy_run *run)
{
    run->tenancy->work->lost += (double)run->held.gpus * run->unsaved_ticks;
    run->unsaved_ticks = run->unsaved_work = 0;
}
