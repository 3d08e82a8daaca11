/* What became of the jobs: counts, waits and the length of the queue, gathered as they stream by. */
#pragma once

#include "core/result.h"
#include "workloads/jobs/job.h"

typedef enum { WY_FINISHED, WY_RUNNING, WY_WAITING, WY_REJECTED } wy_job_state;
/* "finished", "running", "waiting", "rejected" */
extern const char *const wy_job_state_names[];

/* A job as it stands at the period's end. */
typedef struct {
    const wy_job *job;
    wy_job_state state;
    wy_tick left_queue; /* its start or the period's end; a rejected job never counts as waiting */
    int pool;           /* where it ran, or else the first that could have taken it */
    int64_t gpus;       /* 0 in a pool that counts cores */
    double nodes;
} wy_outcome;

/* A callback for each job that was submitted within the period. */
typedef struct {
    void (*hear)(void *data, const wy_outcome *outcome);
    void *data;
} wy_outcome_listener;

typedef struct wy_job_stats wy_job_stats;

extern const wy_term wy_job_stats_terms[];

/* Statistics for a period of `length` ticks. The queue's length is kept as a mean for each `step`. */
wy_job_stats *wy_job_stats_new(wy_tick length, wy_tick step, wy_outcome_listener listener, GError **error);
void wy_job_stats_free(wy_job_stats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_job_stats, wy_job_stats_free)

/* Counts one job, once. A job of the warm-up counts towards the queue's length only. */
void wy_job_stats_record(wy_job_stats *stats, const wy_outcome *outcome);

/* Sets `jobs.*`, the table `waits_by_size` and the series `waiting_jobs`. Call it once, after the last record. */
bool wy_job_stats_report(wy_job_stats *stats, wy_result *result, GError **error);
