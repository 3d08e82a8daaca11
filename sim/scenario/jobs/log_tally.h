/* What the records that a run uses add up to. */
#pragma once

#include "sim/scenario/jobs/log_choices.h"

/* What may be true of a job, and worth a figure or a warning. */
typedef enum {
    WY_JOBS_USED,
    WY_JOBS_WITHOUT_START,
    WY_JOBS_STILL_RUNNING,
    WY_JOBS_OVER_LIMIT,
    WY_JOBS_SUSPENDED,
    WY_JOBS_LOOSE_PARTS,
    WY_JOBS_SHARING_GPUS,
    WY_JOBS_ON_SLICES,
    WY_JOBS_SPREAD, /* held more nodes than its GPUs fill */
    WY_JOBS_ON_TRACES,
    WY_JOBS_IN_CORE_POOLS,
    WY_JOBS_SHORT_OF_GPUS,  /* has GPUs, in a pool without */
    WY_JOBS_ON_UNUSED_GPUS, /* has none in a log that records them, in a pool with GPUs */
    WY_JOBS_SIZED_BY_NODES, /* in a pool with GPUs */
    WY_JOBS_SIZED_BY_CORES,
    WY_JOBS_CORES_AS_NODES, /* sized by cores, where nothing says how many make a node */
    WY_JOBS_ON_UNLIKE_NODES,
    WY_JOBS_UNMEASURED,
    WY_JOBS_AT_BUSY_W,
    WY_JOBS_WITH_UTILIZATION, /* of those at busy_w */
    WY_JOB_TRAITS
} wy_job_trait;

typedef struct {
    int64_t skipped[WY_SKIP_REASONS];
    int64_t jobs[WY_JOB_TRAITS];
    double node_ticks[WY_JOB_TRAITS], gpu_ticks[WY_JOB_TRAITS];
    double held_node_ticks[WY_JOB_TRAITS]; /* by the nodes that the log gives, even where the job shared them */
    double startup_node_ticks;
} wy_log_tally;

/* Prepares the choices of every record that the playback uses, and counts them. */
bool wy_log_tally_count(wy_log_tally *tally, const wy_log_keys *stated, const wy_log_playback *playback,
                        wy_log_choices *choices, GError **error);

/* The share of the used records' node-hours that such jobs have; NAN if none was used. */
static inline double wy_log_tally_share(const wy_log_tally *tally, wy_job_trait trait)
{
    return tally->jobs[WY_JOBS_USED] ? tally->node_ticks[trait] / tally->node_ticks[WY_JOBS_USED] : NAN;
}
