/* The discrete-event loop, which turns a stream of jobs into a stream of placements.
 *
 * At one tick: jobs end, the capacity changes, jobs arrive in input order, and then one scheduling pass runs. */
#pragma once

#include "scheduler/policies/policy.h"

/* All of it is borrowed for the scheduler's life. */
typedef struct {
    const wy_period *period;
    const wy_fleet *fleet;
    wy_job_source *jobs; /* NULL for none */
    const wy_policy *policy;
    size_t backfill_depth;
    const wy_stairs *budget_milliwatts; /* idle nodes included; NULL for none */
    wy_power_rule power_rule;
    double least_limit_factor, most_limit_factor; /* a job without a limit gets its run time times a random factor */
    int64_t seed;
    wy_tick step; /* of the series, which the result's step must be a multiple of */
    wy_outcome_listener listener;
} wy_scheduler_spec;

typedef struct wy_scheduler wy_scheduler;

extern const wy_term wy_scheduler_terms[];

wy_scheduler *wy_scheduler_new(const wy_scheduler_spec *spec, GError **error);
void wy_scheduler_free(wy_scheduler *scheduler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_scheduler, wy_scheduler_free)

/* Reading this source runs the simulation. The scheduler owns it. */
wy_placement_source *wy_scheduler_placements(wy_scheduler *scheduler);

/* Once the placements have been read to the period's end: records the queue as waiting, and up to `most` of the jobs
 * that the policy left in their stream. Returns true if no job is left, so a caller can report progress in between. */
bool wy_scheduler_count_waiting(wy_scheduler *scheduler, size_t most);
/* Likewise at the end: records all jobs that still wait, and sets the figures. */
bool wy_scheduler_report(wy_scheduler *scheduler, wy_result *result, GError **error);
