/* The discrete-event loop, which turns the tenants' streams of jobs into a stream of placements.
 *
 * At one tick: jobs end, saves end, nodes return and fail, the capacity changes, paused jobs go on if they fit, stopped
 * jobs and then new ones join the queue, one scheduling pass runs, and the budget's steps are taken. */
#pragma once

#include "scheduler/control/budget.h"
#include "scheduler/derived.h"
#include "scheduler/figures/causes.h"
#include "scheduler/figures/job_stats.h"
#include "scheduler/placement.h"
#include "scheduler/policies/list.h"
#include "scheduler/rules.h"

/* All of it is borrowed for the scheduler's life. */
typedef struct {
    const wy_period *period;
    const wy_fleet *fleet;
    wy_tenants tenants;
    wy_job_source *const *jobs; /* of each tenant */
    const wy_policy *policy;
    void *policy_data;
    size_t backfill_depth;
    bool queues_by_pool;
    const wy_budget *budget; /* idle nodes included; NULL for none */
    wy_power_rule power_rule;
    wy_power_steps power_steps;
    const wy_cap_levels *cap_levels;
    int64_t seed;
    wy_tick step; /* of the series, which the result's step must be a multiple of */
    wy_outcome_listener listener;
} wy_scheduler_spec;

typedef struct wy_scheduler wy_scheduler;

wy_scheduler *wy_scheduler_new(const wy_scheduler_spec *spec, GError **error);
void wy_scheduler_free(wy_scheduler *scheduler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_scheduler, wy_scheduler_free)

/* Reading this source runs the simulation. The scheduler owns it. */
wy_placement_source *wy_scheduler_placements(wy_scheduler *scheduler);
/* The forms that its placements name. The scheduler owns them. */
const wy_derived_traces *wy_scheduler_derived_traces(const wy_scheduler *scheduler);

/* Once the placements have been read to the period's end: hands over the causes of the load's steps. Call it once. */
wy_causes *wy_scheduler_take_causes(wy_scheduler *scheduler);
/* Likewise at the end: records the jobs that run, and up to `most` of those that wait in their streams. Returns true if
 * no job is left, so a caller can report progress in between. */
bool wy_scheduler_count_waiting(wy_scheduler *scheduler, size_t most);
/* After that: the energy that floors added to saves and restarts, in W x ticks. */
double wy_scheduler_floor_w_ticks(const wy_scheduler *scheduler);
/* And `work.done_gpu_hours`. */
double wy_scheduler_done_gpu_hours(const wy_scheduler *scheduler);
/* Likewise at the end: records all jobs that are left, and sets the figures. */
bool wy_scheduler_report(wy_scheduler *scheduler, wy_result *result, GError **error);
