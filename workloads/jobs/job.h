/* Jobs, and the streams that yield them. */
#pragma once

#include "core/clock.h"

#define WY_ANY_POOL (-1)

/* What a job's `power` states. */
typedef enum {
    WY_AS_TRACE, /* nothing: the job plays its trace as it is */
    WY_SCALE,    /* a factor on its trace's part above idle */
} wy_job_power;

/* Times count from the period's start. */
typedef struct {
    wy_tick submit;
    wy_tick runtime;        /* at least one tick */
    wy_tick limit;          /* what the user asked for, and the scheduler plans on; 0 if there is none */
    wy_tick recorded_start; /* what a log says; WY_NEVER if unknown */
    int64_t id;             /* a number from 1, or what the source's `label` turns into text */
    double size;            /* in nodes, which may be fractional, or in GPUs */
    int32_t trace;          /* an index among the run's traces */
    int16_t pool;           /* an index in the fleet, or WY_ANY_POOL for the first that fits */
    bool size_in_gpus;
    bool starts_steady; /* it skips its trace's start-up, and begins at `loop_from` */
    float power;
    uint8_t power_is; /* a wy_job_power */
} wy_job;

/* Yields jobs in submit order, none before the warm-up or at or after the period's end. Each kind of source has this as
 * its first member. */
typedef struct wy_job_source wy_job_source;
struct wy_job_source {
    /* Fills in up to `most` jobs and returns how many; 0 at the end. */
    size_t (*read)(wy_job_source *source, wy_job *jobs, size_t most);
    /* Appends the job's id as its log spelled it. NULL where ids are plain numbers. */
    void (*label)(const wy_job_source *source, int64_t id, GString *text);
    void (*free)(wy_job_source *source);
};

static inline void wy_job_source_free(wy_job_source *source)
{
    if (source)
        source->free(source);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_job_source, wy_job_source_free)
