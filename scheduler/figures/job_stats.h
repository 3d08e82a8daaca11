/* What became of the jobs: counts, waits and the length of the queue, gathered as they stream by. */
#pragma once

#include "scheduler/figures/job_group.h"
#include "scheduler/figures/ledger.h"
#include "scheduler/fleet.h"
#include "scheduler/tenant.h"
#include "workloads/jobs/job.h"

/* A job as it stands at the period's end. */
typedef struct {
    const wy_job *job;
    wy_job_state state;
    wy_tick start, end; /* its first and its last; WY_NEVER if it has none */
    int64_t attempts;
    int pool;     /* where it last ran, or else the first that could have taken it */
    int64_t held; /* the GPUs, or cores, that it needs there */

    int64_t gpus; /* these two are set for a listener; 0 in a pool that counts cores */
    double nodes;
} wy_outcome;

/* A callback for each job that was submitted within the period. */
typedef struct {
    void (*hear)(void *data, const wy_outcome *outcome);
    void *data;
} wy_outcome_listener;

typedef struct {
    wy_ledger ledger; /* of the jobs that are recorded and not yet counted */

    wy_tick length; /* the rest is private */
    wy_outcome_listener listener;
    struct wy_job_counts *counts; /* which other threads write */
} wy_job_stats;

extern const wy_term wy_job_stats_terms[];

/* Statistics for a period of `length` ticks. The queue's length is kept as a mean for each `step`. It borrows the
 * fleet and the tenants. */
wy_job_stats *wy_job_stats_new(const wy_fleet *fleet, wy_tenants tenants, wy_tick length, wy_tick step,
                               wy_outcome_listener listener, GError **error);
void wy_job_stats_free(wy_job_stats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_job_stats, wy_job_stats_free)

/* The slow path of wy_job_stats_record(). */
void wy_job_stats_tell(const wy_job_stats *stats, wy_outcome outcome);

/* Counts one job, once. A job of the warm-up counts towards the queue's length only. */
static inline void wy_job_stats_record(wy_job_stats *stats, const wy_outcome *outcome)
{
    const wy_job *job = outcome->job;
    wy_ledger_entry *entry = wy_ledger_add(&stats->ledger);
    *entry = (wy_ledger_entry){job->submit,
                               MIN(outcome->start, stats->length),
                               job->runtime,
                               job->recorded_start,
                               outcome->held,
                               (uint8_t)outcome->state,
                               (uint8_t)outcome->pool,
                               job->tenant};
    if (G_UNLIKELY(stats->listener.hear) && job->submit >= 0)
        wy_job_stats_tell(stats, *outcome);
}

/* Counts a stopped job in the queue over [from, to). */
void wy_job_stats_note_queueing(wy_job_stats *stats, wy_tick from, wy_tick to);

/* Sets `jobs.*`, the table `waits_by_size` and the series `waiting_jobs`. Call it once, after the last record. */
bool wy_job_stats_report(wy_job_stats *stats, wy_result *result, GError **error);
