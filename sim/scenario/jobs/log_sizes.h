/* Whether a job of a log belongs in a pool with GPUs or without, and how much of a pool it holds. */
#pragma once

#include "sim/scenario/jobs/log_keys.h"

/* Whether the record's job belongs in a pool without GPUs, if there is one. `is_tied` says that jobs.pool is set.
 */
bool wy_log_wants_cores(const wy_log_keys *stated, const wy_job_log *log, const wy_log_record *record, bool is_tied);

/* The node that stands for the pools which a job with this `pool` may take: the first with GPUs, or the largest
 * without. */
const wy_hardware *wy_log_node_for(const wy_fleet *fleet, int pool);

/* Sets the job's `size` and `size_in_gpus`, for pools that `node` stands for. */
void wy_log_size_job(const wy_log_keys *stated, const wy_log_record *record, const wy_hardware *node, wy_job *job);

/* The job's size in such nodes. */
static inline double wy_log_job_nodes(const wy_job *job, const wy_hardware *node)
{
    return job->size / (job->size_in_gpus ? node->gpus : 1);
}
