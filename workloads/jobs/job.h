/* Jobs, and the streams that yield them. */
#pragma once

#include "core/clock.h"

/* Any pool with GPUs, or in a fleet that has none open, any pool. */
#define WY_ANY_POOL (-1)
/* Any pool without GPUs. */
#define WY_ANY_CORE_POOL (-2)

/* Times count from the period's start. The scheduler sets `tenant`, `delay`, `run` and `place`. */
typedef struct {
    wy_tick submit;
    wy_tick runtime;        /* at least one tick */
    wy_tick limit;          /* what the user asked for, and the scheduler plans on; 0 if there is none */
    wy_tick recorded_start; /* what a log says; WY_NEVER if unknown */
    int64_t id;             /* a number from 1, or what the source's `label` turns into text */
    double size;            /* in nodes, which may be fractional, or in the GPUs or cores that its pool counts */
    int32_t trace;          /* an index among the run's traces */
    int16_t pool;           /* an index in the fleet, or WY_ANY_POOL or WY_ANY_CORE_POOL for the first that fits */
    bool size_in_gpus;
    bool starts_steady; /* it skips its trace's start-up, and begins at `loop_from` */
    bool ignores_speed; /* its run time and limit are already those on its pool */
    uint8_t tenant;
    int32_t delay;                    /* it joins the queue so long after `submit` */
    const struct wy_job_power *power; /* see scheduler/job_power.h; NULL to play the trace as its pool does */
    float reading;                    /* what `power` goes by */
    uint32_t run;                     /* what it has done so far, if it was stopped; otherwise 0 */
    int64_t place;                    /* among its tenant's jobs, in the order in which they joined the queue */
} wy_job;

/* When it joins the queue. */
static inline wy_tick wy_job_joins(const wy_job *job)
{
    return job->submit + job->delay;
}

/* Yields jobs in submit order, none at or after the period's end. Only a log's may come before the warm-up. Each kind
 * of source has this as its first member. */
typedef struct wy_job_source wy_job_source;
struct wy_job_source {
    /* Fills in up to `most` jobs and returns how many; 0 at the end. */
    size_t (*read)(wy_job_source *source, wy_job *jobs, size_t most);
    /* Appends the job's id as its log spelled it. NULL where ids are plain numbers. */
    void (*label)(const wy_job_source *source, int64_t id, GString *text);
    void (*free)(wy_job_source *source);
    /* Makes jobs for later reads, which yield the same without it. Any thread may call it at any time. It may be NULL.
     */
    void (*draw_ahead)(wy_job_source *source);
};

static inline void wy_job_source_free(wy_job_source *source)
{
    if (source)
        source->free(source);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_job_source, wy_job_source_free)
