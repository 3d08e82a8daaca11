/* Chooses the trace and the pool of each job of a log: by its own column, else by a rule, else by default. */
#pragma once

#include "sim/scenario/jobs/log_options.h"
#include "workloads/logs/playback.h"

typedef struct wy_log_choices wy_log_choices;

/* Checks the rules of `jobs.log` against the fleet and the traces. The choices live as long as the site. */
wy_log_choices *wy_log_choices_new(wy_site *site, const wy_job_keys *jobs, const wy_job_log *log,
                                   const wy_log_kinds *kinds, GError **error);

/* Picks every trace that `record` may get, in every pool that it may take, and returns what it draws from. Call it for
 * each record that a run uses. */
const wy_log_options *wy_log_choices_prepare(wy_log_choices *choices, const wy_log_record *record, GError **error);

/* Once every record is prepared: sets the ceilings that the playback's jobs give the pools, and warns of rules, and
 * entries of jobs.pools, that no job met. */
void wy_log_choices_finish(const wy_log_choices *choices, const wy_log_playback *playback);

/* Draws the trace and pool of each job in one run, from a random stream of its own. It leaves `choices` unchanged. */
wy_trace_mapping wy_log_choices_mapping(const wy_log_choices *choices);
