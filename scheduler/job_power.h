/* The power that a job draws in a pool, as a scale on its trace. */
#pragma once

#include "scheduler/fleet.h"
#include "workloads/jobs/job.h"
#include "workloads/running_sum.h"

/* What gives a job its power, and so what its `reading` is. */
typedef enum {
    WY_BY_TRACE,  /* no reading */
    WY_BY_BUSY_W, /* its utilization, from 0 to 1 */
    WY_BY_NODE_W, /* the measured mean of one node */
    WY_BY_JOB_W,  /* the measured mean of all its nodes together */
    WY_POWER_SOURCES
} wy_power_source;

/* Many jobs share one. */
typedef struct wy_job_power {
    wy_power_source source;
    double busy_w, allocated_w, power_scale; /* each NAN to take the pool's */
    /* For a measured mean: of the job's trace on a node of each pool that it may take, by the pool's index. NULL if
     * that trace is a level. */
    const wy_running_sum *sums;
} wy_job_power;

/* The whole GPUs, or cores, that the job holds on such nodes. It forgives the rounding in a third of a node. */
static inline int64_t wy_job_gpus_on(const wy_job *job, const wy_hardware *node)
{
    return (int64_t)(job->size * (job->size_in_gpus ? 1 : node->gpus) - 1e-6) + 1;
}

/* The mean power of a node above idle, in W, that the job is to draw in `pool`. Its source is not WY_BY_TRACE. */
double wy_job_above_idle_w(const wy_fleet *fleet, const wy_job *job, int pool);

/* The same as wy_job_scale, for a job that has a `power`. */
double wy_job_own_scale(const wy_fleet *fleet, const wy_job *job, int pool);

/* The factor on the part of the job's trace that is above idle, if it runs in `pool`. It may be zero or below. It is
 * not finite if a measured job's trace averages idle over the job, which a source must not yield. */
static inline double wy_job_scale(const wy_fleet *fleet, const wy_job *job, int pool)
{
    return job->power ? wy_job_own_scale(fleet, job, pool) : fleet->pools[pool].hardware.power_scale;
}
