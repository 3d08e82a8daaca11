/* Chooses the trace and the pool of each job of a log: by its own column, else by a rule, else by default. */
#pragma once

#include "sim/scenario/jobs/log_kinds.h"
#include "workloads/logs/playback.h"

typedef struct wy_log_choices wy_log_choices;

/* Checks the rules against the fleet and the traces. It borrows both arguments. */
wy_log_choices *wy_log_choices_new(wy_site *site, const wy_log_kinds *kinds, GError **error);
void wy_log_choices_free(wy_log_choices *choices);

/* Picks every trace that `record` may get, in every pool that it may take. Call it for each record that a run uses.
 * Sets its size in nodes, and how much of its run time falls in a start-up on average. */
bool wy_log_choices_prepare(wy_log_choices *choices, const wy_log_record *record, double *nodes, double *startup_ticks,
                            GError **error);

/* After that: warns of rules and ties that no job met. */
void wy_log_choices_note(const wy_log_choices *choices);

/* For one run. It leaves `choices` as they are. */
wy_trace_mapping wy_log_choices_mapping(const wy_log_choices *choices);
