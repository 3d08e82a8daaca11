#include "scheduler/running/runs.h"

#include "core/simd.h"
#include "scheduler/running/failures.h"

/* A job is doomed if it needs so many mean times to failure at a stretch, which it gets once in 20 attempts. */
#define DOOMED_FAILURES 3

static size_t tenancy_count(const wy_runs *runs)
{
    return runs->chain.rules->tenants.count * runs->chain.rules->fleet->pool_count;
}

void wy_runs_init(wy_runs *runs)
{
    const wy_rules *rules = runs->chain.rules;
    runs->work = g_new0(wy_work, tenancy_count(runs));
    runs->tenancies = g_new(wy_tenancy, tenancy_count(runs));
    runs->stopped = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    runs->count = 1;
    for (size_t i = 0; i < tenancy_count(runs); i++) {
        size_t tenant = i / rules->fleet->pool_count;
        const wy_pool *pool = &rules->fleet->pools[i % rules->fleet->pool_count];
        const wy_checkpoint *checkpoint = &rules->tenants.items[tenant].checkpoint;
        bool can_lose_work = rules->preempted >> tenant & 1 || pool->failures;
        runs->tenancies[i] = (wy_tenancy){pool,
                                          checkpoint,
                                          &runs->work[i],
                                          .mark = rules->tenants.are_named ? (uint8_t)(tenant + 1) : 0,
                                          .are_whole = !can_lose_work && !checkpoint->every,
                                          .can_stop = can_lose_work || rules->pausable >> tenant & 1};
    }
}

void wy_runs_clear(wy_runs *runs)
{
    for (size_t i = 0; i < tenancy_count(runs); i++)
        wy_roster_clear(&runs->tenancies[i].roster);
    g_free(runs->tenancies);
    g_free(runs->work);
    g_clear_error(&runs->chain.error);
    g_array_unref(runs->stopped);
    g_free(runs->items);
    g_free(runs->roster_indices);
    g_free(runs->spare);
}

/* 0 if memory ran out. A number that is used again keeps its alarm, so stale events do not pile up. */
static uint32_t new_run(wy_runs *runs)
{
    if (runs->spare_count)
        return runs->spare[--runs->spare_count];
    size_t needed = runs->count + 1;
    if (needed > UINT32_MAX || !wy_reserve(&runs->items, &runs->capacity, needed) ||
        !wy_reserve(&runs->roster_indices, &runs->index_capacity, needed) ||
        !wy_reserve(&runs->spare, &runs->spare_capacity, needed))
        return 0;
    runs->items[runs->count] = (wy_run){.alarm = WY_NEVER};
    return (uint32_t)runs->count++;
}

WY_INLINED void retire(wy_runs *runs, uint32_t number, wy_job_state state, wy_tick end)
{
    wy_run *run = wy_runs_at(runs, number);
    wy_job_stats_record(runs->stats, &(wy_outcome){&run->job, state, run->first_start, end, run->attempts,
                                                   run->held.pool, run->held.gpus});
    run->phase = WY_OFF;
    runs->spare[runs->spare_count++] = number;
}

WY_INLINED void count_power(wy_runs *runs, const wy_run *run, int sign)
{
    const wy_rules *rules = runs->chain.rules;
    if (!runs->counts_power)
        return;
    int64_t gpus = (int64_t)sign * (wy_fleet_units(rules->fleet, (size_t)run->held.pool) ? run->held.gpus : 0);
    if (run->is_paused) {
        runs->paused_gpus += gpus;
        runs->paused_jobs += sign;
        runs->tenant_paused[run->held.tenant] += sign;
        run->tenancy->roster.paused_gpus += sign * run->held.gpus;
        return;
    }
    const int64_t *milliwatts = wy_job_milliwatts(rules, &run->job, run->held.pool, run->held.gpus);
    size_t levels = rules->levels->count;
#pragma omp simd
    for (size_t i = 0; i < levels; i++)
        runs->milliwatts[i] += sign * milliwatts[i];
    runs->tenant_milliwatts[run->held.tenant] += sign * milliwatts[rules->pause_level];
    runs->capped_gpus += run->level ? gpus : 0;
}

/* An event that comes too early only sets the next, so a piece that is due later than the one before needs none. */
WY_INLINED void set_alarm(wy_runs *runs, uint32_t number)
{
    wy_run *run = wy_runs_at(runs, number);
    wy_tick due = run->is_quiet && !run->ends_when_due ? wy_run_end(run) : run->due;
    if (due >= run->alarm)
        return;
    run->alarm = due;
    wy_event *event = wy_events_add(runs->events, due);
    if (event)
        event->run = number;
    else
        wy_chain_lacks_memory(&runs->chain);
}

static void begin_piece(wy_runs *runs, uint32_t number, wy_cause cause, wy_tick now)
{
    wy_run *run = wy_runs_at(runs, number);
    double before_w = run->watts;
    wy_run_begin_piece(run, &runs->chain, now);
    if (run->phase == WY_WORKING && !run->is_paused)
        wy_causes_add_start(runs->causes, cause, run->watts - before_w, run->played, now, (wy_tick)run->played_since);
    else
        wy_causes_add(runs->causes, cause, run->watts - before_w);
    /* Jobs that begin together also save together, so it is their sum that must be small. */
    run->is_quiet = run->phase == WY_WORKING && !run->is_paused && !run->played->limited &&
                    run->watts + fabs(runs->causes->by[cause]) < runs->causes->least_w;
    set_alarm(runs, number);
}

static void end_piece(wy_runs *runs, wy_run *run, wy_tick now)
{
    wy_run_catch_up(run, &runs->chain, now);
    wy_run_end_piece(run, &runs->chain, now);
}

/* Of a stopped job, in the pool that it last had. */
static void count_stall(wy_runs *runs, const wy_run *run, wy_tick now)
{
    wy_job_stats_note_queueing(runs->stats, run->stopped_at, now);
    run->tenancy->work->stalled += (double)run->held.gpus * (double)(MAX(now, 0) - MAX(run->stopped_at, 0));
}

static bool is_doomed(const wy_run *run)
{
    const wy_failure_spec *failures = run->tenancy->pool->failures;
    const wy_checkpoint *checkpoint = run->tenancy->checkpoint;
    double stretch = MIN(run->last_position - run->position, (double)(run->interval + checkpoint->takes));
    return failures && (stretch + (double)checkpoint->restart) * run->nodes * failures->rate > DOOMED_FAILURES;
}

void wy_runs_start(wy_runs *runs, wy_tenancy *tenancy, const wy_job *job, const wy_allocation *need, wy_tick now)
{
    uint32_t number = job->run ? job->run : new_run(runs);
    if (!number || (tenancy->can_stop && !wy_roster_add(&tenancy->roster, number, need->gpus, runs->roster_indices))) {
        wy_chain_lacks_memory(&runs->chain);
        return;
    }
    wy_run *run = wy_runs_at(runs, number);
    if (job->run) {
        count_stall(runs, run, now);
    } else {
        run->job = *job;
        run->job.run = number;
        run->first_start = now;
        run->attempts = 0;
    }
    run->held = *need;
    run->tenancy = tenancy;
    run->serial = runs->starts;
    wy_run_attempt(run, &runs->chain);
    run->level = wy_run_level(run, &runs->chain, runs->level);
    runs->doomed_jobs += run->attempts == 1 && is_doomed(run);
    count_power(runs, run, 1);
    double quiet_w = (runs->causes->least_w - fabs(runs->causes->by[WY_JOB_STARTS])) / 2; /* as in begin_piece() */
    if (!wy_run_begin_untouched(run, &runs->chain, quiet_w, now)) {
        begin_piece(runs, number, WY_JOB_STARTS, now);
        return;
    }
    wy_causes_add(runs->causes, WY_JOB_STARTS, run->watts);
    set_alarm(runs, number);
}

WY_INLINED void give_back(wy_runs *runs, uint32_t number, wy_cause cause)
{
    const wy_run *run = wy_runs_at(runs, number);
    wy_resources_hold(runs->resources, &run->held, -1);
    count_power(runs, run, -1);
    if (run->tenancy->can_stop)
        wy_roster_remove(&run->tenancy->roster, runs->roster_indices[number], run->held.gpus);
    wy_causes_add(runs->causes, cause, -run->watts);
}

/* A run has left the nearest cache by the time that it is due, so it is asked for one event ahead. */
WY_INLINED void fetch(const wy_run *run)
{
    for (size_t at = 0; at < sizeof *run + WY_CACHE_LINE - 1; at += WY_CACHE_LINE)
        __builtin_prefetch((const char *)run + MIN(at, sizeof *run - 1));
}

/* Of a job whose piece is due. Returns false if it has finished. */
static bool next_phase(wy_runs *runs, uint32_t number, wy_tick now)
{
    wy_run *run = wy_runs_at(runs, number);
    wy_cause cause = run->phase == WY_WORKING  ? WY_SAVE_BEGINS
                     : run->phase == WY_SAVING ? WY_SAVE_ENDS
                                               : WY_RESTART_ENDS;
    wy_run_end_piece(run, &runs->chain, now);
    wy_run_next_phase(run);
    if (run->phase == WY_OFF)
        return false;
    begin_piece(runs, number, cause, now);
    return true;
}

bool wy_runs_wake(wy_runs *runs, uint32_t number, wy_tick now)
{
    wy_run *run = wy_runs_at(runs, number);
    fetch(wy_runs_at(runs, wy_events_next_run(runs->events)));
    if (run->alarm != now)
        return false;
    run->alarm = WY_NEVER;
    if (run->phase == WY_OFF)
        return false;
    if (run->is_quiet && !run->is_untouched)
        wy_run_catch_up(run, &runs->chain, now);
    if (run->due > now) {
        set_alarm(runs, number);
        return false;
    }
    if (run->is_untouched)
        wy_run_end_untouched(run, &runs->chain);
    else if (next_phase(runs, number, now))
        return false;
    give_back(runs, number, WY_JOB_ENDS);
    retire(runs, number, WY_FINISHED, now);
    return true;
}

void wy_runs_stop(wy_runs *runs, uint32_t number, wy_cause cause, wy_tick now)
{
    wy_run *run = wy_runs_at(runs, number);
    end_piece(runs, run, now);
    wy_run_lose_work(run);
    give_back(runs, number, cause);
    run->phase = WY_OFF;
    run->stopped_at = now;
    wy_work *tally = run->tenancy->work;
    *(cause == WY_NODE_FAILS ? &tally->interruptions : &tally->preemptions) += now >= 0;
    g_array_append_val(runs->stopped, number);
}

void wy_runs_pause(wy_runs *runs, uint32_t number, bool is_paused, wy_tick now)
{
    wy_run *run = wy_runs_at(runs, number);
    end_piece(runs, run, now);
    count_power(runs, run, -1);
    if (!is_paused) {
        wy_resources_hold(runs->resources, &run->held, -1);
        run->held.until += now - run->since;
        wy_resources_hold(runs->resources, &run->held, 1);
    }
    run->is_paused = is_paused;
    run->level = wy_run_level(run, &runs->chain, runs->level);
    count_power(runs, run, 1);
    begin_piece(runs, number, is_paused ? WY_PAUSE_BEGINS : WY_PAUSE_ENDS, now);
}

void wy_runs_cap(wy_runs *runs, size_t level, wy_tick now)
{
    runs->level = level;
    for (uint32_t number = 1; number < runs->count; number++) {
        wy_run *run = wy_runs_at(runs, number);
        uint8_t own = run->phase == WY_OFF || run->is_paused ? run->level : wy_run_level(run, &runs->chain, level);
        if (own == run->level)
            continue;
        end_piece(runs, run, now);
        runs->capped_gpus += (!!own - !!run->level) * run->held.gpus;
        run->level = own;
        begin_piece(runs, number, WY_CAP_CHANGES, now);
    }
}

void wy_runs_place(wy_runs *runs, wy_tick now)
{
    for (uint32_t number = 1; number < runs->count; number++) {
        wy_run *run = wy_runs_at(runs, number);
        if (run->phase == WY_OFF)
            continue;
        wy_run_catch_up(run, &runs->chain, now - 1);
        wy_run_place(run, &runs->chain, now);
    }
}

void wy_runs_record_unfinished(wy_runs *runs, const wy_job *job, wy_job_state state, int pool, wy_tick now)
{
    if (!job->run) {
        int64_t gpus = wy_job_gpus_on(job, &runs->chain.rules->fleet->pools[pool].hardware);
        wy_job_stats_record(runs->stats, &(wy_outcome){job, state, WY_NEVER, WY_NEVER, 0, pool, gpus});
        return;
    }
    if (state == WY_WAITING)
        count_stall(runs, wy_runs_at(runs, job->run), now);
    retire(runs, job->run, state, WY_NEVER);
}

void wy_runs_finish(wy_runs *runs, wy_tick now)
{
    for (uint32_t number = 1; number < runs->count; number++) {
        wy_run *run = wy_runs_at(runs, number);
        if (run->phase == WY_OFF)
            continue;
        bool ends = run->ends_when_due && run->due == now;
        wy_run_end_piece(run, &runs->chain, now);
        wy_run_keep_work(run);
        retire(runs, number, ends ? WY_FINISHED : WY_RUNNING, ends ? now : WY_NEVER);
    }
}
