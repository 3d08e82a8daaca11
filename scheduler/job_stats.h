/* What became of the jobs: counts, waits and the length of the queue, gathered as they stream by. */
#pragma once

#include "core/result.h"
#include "workloads/jobs/job.h"

typedef enum { WY_FINISHED, WY_RUNNING, WY_WAITING, WY_REJECTED } wy_fate;
/* "finished", "running", "waiting", "rejected" */
extern const char *const wy_fate_names[];

/* A job as it stands at the period's end. */
typedef struct {
    const wy_job *job;
    wy_fate fate;
    wy_tick left_queue; /* its start or the period's end; a rejected job never counts as waiting */
    int pool;           /* where it ran, or else the first that could have taken it */
    int64_t gpus;
    double nodes;
} wy_outcome;

/* Hears of each job that was submitted within the period. */
typedef struct {
    void (*hear)(void *data, const wy_outcome *outcome);
    void *data;
} wy_outcome_listener;

typedef struct wy_ledger wy_ledger;

extern const wy_term wy_ledger_terms[];

/* The queue's length is kept as a mean for each `step`. */
wy_ledger *wy_ledger_new(wy_tick length, wy_tick step, wy_outcome_listener listener, GError **error);
void wy_ledger_free(wy_ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_ledger, wy_ledger_free)

/* A job of the warm-up counts towards the queue's length only. */
void wy_ledger_record(wy_ledger *ledger, const wy_outcome *outcome);

/* Sets `jobs.*`, the table `waits_by_size` and the series `waiting_jobs`. Call it once, after the last record. */
bool wy_ledger_report(wy_ledger *ledger, wy_result *result, GError **error);
