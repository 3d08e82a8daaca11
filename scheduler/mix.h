/* A mix of jobs, and how much of a fleet it asks for. */
#pragma once

#include "scheduler/fleet.h"
#include "workloads/jobs/job.h"

/* Kinds of jobs, each a whole trace at its own size, with weights by number of jobs that add up to 1. */
typedef struct {
    size_t count;
    const wy_job *kinds;
    const double *weights;
} wy_mix;

/* The GPUs in service in the pools that some kind may run in. The caller clears it. */
wy_stairs wy_mix_usable_gpus(const wy_mix *mix, const wy_fleet *fleet);

/* The GPU-ticks that one job asks for on average, counting only the kinds tied to `pool`, or all for WY_ANY_POOL. A job
 * that is tied to no pool counts the fleet's mean node and mean speed over `length` ticks. */
double wy_mix_gpu_ticks(const wy_mix *mix, const wy_fleet *fleet, wy_tick length, int pool);
