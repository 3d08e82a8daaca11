#include "sim/scenario/jobs/log_sizes.h"

bool wy_log_wants_cores(const wy_log_keys *stated, const wy_job_log *log, const wy_log_record *record, bool is_tied)
{
    if (record->size_in_gpus || log->records_gpus)
        return !record->size_in_gpus;
    /* The log cannot tell, so the keys do, or else its columns. */
    return !is_tied && isnan(stated->gpus_per_node) && (log->lists_resources || record->gives_only_cores);
}

const wy_hardware *wy_log_node_for(const wy_fleet *fleet, int pool)
{
    uint64_t pools = wy_fleet_pools_for(fleet, pool);
    const wy_hardware *node = &fleet->pools[__builtin_ctzll(pools)].hardware;
    for (; node->counts_cores && pools; pools &= pools - 1)
        if (fleet->pools[__builtin_ctzll(pools)].hardware.cores > node->cores)
            node = &fleet->pools[__builtin_ctzll(pools)].hardware;
    return node;
}

static void size_in_cores(const wy_log_keys *stated, const wy_log_record *record, const wy_hardware *node, wy_job *job)
{
    job->size_in_gpus = false;
    if (record->size_in_gpus) {
        job->size = MAX(record->nodes, 1);
        return;
    }
    bool is_stated = !isnan(stated->cores_per_node);
    double nodes = record->cores / (is_stated ? stated->cores_per_node : node->cores);
    /* Schedulers count threads as processors, but no job holds more than its nodes. */
    if (!record->cores || (!record->gives_only_cores && nodes > record->size))
        return;
    job->size = is_stated ? nodes : record->cores;
    job->size_in_gpus = !is_stated;
}

void wy_log_size_job(const wy_log_keys *stated, const wy_log_record *record, const wy_hardware *node, wy_job *job)
{
    job->size = record->size;
    job->size_in_gpus = record->size_in_gpus;
    if (node->counts_cores) {
        size_in_cores(stated, record, node, job);
        return;
    }
    if (record->gives_only_cores && node->cores && isnan(stated->cores_per_node))
        job->size /= node->cores;
    if (!record->size_in_gpus && !isnan(stated->gpus_per_node)) {
        job->size *= stated->gpus_per_node;
        job->size_in_gpus = true;
    }
}
