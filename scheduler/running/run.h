/* One job that may be saved, stopped, capped or paused. It runs as a chain of pieces, each in one phase and at one
 * level of the cap. Whatever happens to the job ends its piece and begins another.
 *
 * Most small jobs are never disturbed. So one begins as "untouched" if it can: one placement from its start to its end,
 * saves and all. Its pieces are only worked out if something does happen to it. */
#pragma once

#include "scheduler/derived.h"
#include "scheduler/figures/work.h"
#include "scheduler/placement.h"
#include "scheduler/resources.h"
#include "scheduler/running/roster.h"

typedef enum { WY_OFF, WY_RESTARTING, WY_WORKING, WY_SAVING } wy_phase;

/* One tenant in one pool. */
typedef struct {
    const wy_pool *pool;
    const wy_checkpoint *checkpoint;
    wy_work *work;
    uint8_t mark;     /* the `tenant` of its placements */
    bool are_whole;   /* its jobs, if no budget caps or pauses them */
    bool can_stop;    /* its jobs may be pre-empted, paused or hit by a failure, */
    wy_roster roster; /* and then these are running */
} wy_tenancy;

typedef struct {
    wy_job job;
    wy_tick first_start, stopped_at;
    int64_t attempts;
    double saved_position, saved_work; /* in plain ticks of its trace, and in ticks of its run time */

    /* Of this attempt. */
    wy_allocation held;
    wy_tenancy *tenancy;
    size_t pool_trace;
    int64_t serial; /* counts the starts of all jobs */
    double nodes, speed;
    wy_tick interval;
    double position, last_position;     /* in plain ticks of its trace: at `since`, and at its end */
    double unsaved_ticks, unsaved_work; /* within the period */
    wy_phase phase;
    wy_tick left; /* of the phase at `since`; while it works, until the next save */

    /* Of this piece. */
    const wy_pool_trace *played;
    wy_tick since, due;  /* `due` is WY_NEVER while it is paused */
    wy_tick placed;      /* placements have been made up to here */
    wy_tick alarm;       /* the earliest event that the queue holds for it, or WY_NEVER */
    double played_since; /* `position` in played ticks */
    double watts;        /* its mean above idle */
    float scale;
    uint8_t level; /* 0 unless the cap changes its trace */
    bool is_paused, ends_when_due;
    bool is_quiet;     /* too small to be a cause, so its saves need no events, and are caught up on later */
    bool is_untouched; /* then it is due at its end, and of its piece only `watts` is set */
    uint16_t form;     /* that it then plays */
} wy_run;

/* What pieces are made from, and where they go. */
typedef struct {
    const wy_rules *rules;
    wy_tick period_length;
    wy_derived_traces *derived;
    wy_placements *placements;
    GError *error; /* the first failure, after which the run is to be given up */
} wy_chain;

/* Notes that memory ran out. */
void wy_chain_lacks_memory(wy_chain *chain);

/* The plain tick of its trace at which the job begins. */
static inline wy_tick wy_first_position(const wy_job *job, const wy_pool_trace *played)
{
    return job->starts_steady ? played->recorded->loop_from : 0;
}

/* Readies an attempt from where the job last saved. Its `job`, `held` and `tenancy` are set. */
void wy_run_attempt(wy_run *run, const wy_chain *chain);

/* The level at which the job plays while the cap is at `level`. */
static inline uint8_t wy_run_level(const wy_run *run, const wy_chain *chain, size_t level)
{
    if (!level)
        return 0;
    const wy_limited_levels *power = wy_cap_level_power(chain->rules->levels, run->pool_trace, 0);
    return power[level].peak_w < power->peak_w || power[level].most_stretch > power->most_stretch ? (uint8_t)level : 0;
}

/* Begins an attempt as untouched, if it is a first one that draws less than `most_w` and has a form to play. Returns
 * whether it did. */
bool wy_run_begin_untouched(wy_run *run, wy_chain *chain, double most_w, wy_tick now);
/* When an untouched job is due: places it, and counts its time and its work. */
void wy_run_end_untouched(wy_run *run, wy_chain *chain);

/* Begins a piece in its `phase` and at its `level`, or paused. */
void wy_run_begin_piece(wy_run *run, wy_chain *chain, wy_tick now);
/* Makes the placement of the piece so far. The piece goes on. */
void wy_run_place(wy_run *run, wy_chain *chain, wy_tick now);
/* Ends the piece, at or before it is due: places it, and counts its time and its work. */
void wy_run_end_piece(wy_run *run, wy_chain *chain, wy_tick now);

/* After a piece has ended when due: moves on to the next phase, which is WY_OFF if the job has finished. */
void wy_run_next_phase(wy_run *run);

/* Goes through the saves and the restart that are due by `now`, short of the job's end. An untouched job gets its
 * pieces. */
void wy_run_catch_up(wy_run *run, wy_chain *chain, wy_tick now);

/* When the job ends if it is left alone. Its trace is not slowed by a cap. */
wy_tick wy_run_end(const wy_run *run);

/* Counts the work since the last save as useful, or as lost. */
void wy_run_keep_work(wy_run *run);
void wy_run_lose_work(wy_run *run);
