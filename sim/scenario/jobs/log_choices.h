/* Chooses the trace and the pool of each job of a log: by its own column, else by a rule, else by default. */
#pragma once

#include "sim/scenario/jobs/demand.h"
#include "sim/scenario/jobs/log_kinds.h"
#include "workloads/logs/playback.h"

typedef struct wy_log_choices wy_log_choices;

/* Checks the rules of `jobs.log` against the fleet and the traces. The choices live as long as the site. */
wy_log_choices *wy_log_choices_new(wy_site *site, const wy_job_keys *jobs, const wy_log_kinds *kinds, GError **error);

/* Picks every trace that `record` may get, in every pool that it may take. Call it for each record that a run uses.
 * Sets its size in nodes, and how much of its run time falls in a start-up on average. */
bool wy_log_choices_prepare(wy_log_choices *choices, const wy_log_record *record, double *nodes, double *startup_ticks,
                            GError **error);

/* Once every record is prepared: warns of rules, and entries of jobs.pools, that no job met. */
void wy_log_choices_warn(const wy_log_choices *choices);

/* Draws the trace and pool of each job in one run, from a random stream of its own. It leaves `choices` unchanged. */
wy_trace_mapping wy_log_choices_mapping(const wy_log_choices *choices);
