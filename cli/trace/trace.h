/* The subcommands of `wattyear trace`, and what they share. */
#pragma once

#include "cli/key_flags.h"
#include "sim/scenario/traces/files.h"
#include "workloads/traces/names.h"

extern const wy_command wy_trace_info_command, wy_trace_import_command, wy_trace_list_command, wy_trace_export_command;

/* A result with the figures of a trace and its shape. `recording` is NULL for one that was not just read. */
wy_result *wy_trace_figures(const wy_trace *trace, const wy_recording *recording);
/* Sets the figures under `dirty`. */
void wy_trace_note_defects(wy_result *result, const int64_t defects[WY_DEFECT_KINDS]);

/* Whether an operand is a YAML file or a built-in scenario. */
bool wy_names_a_scenario(const char *operand);
/* The pretraining trace `name`, which may be NULL, of such a scenario: that of the GPUs in one node of the first pool
 * that may run it. The caller frees it. */
wy_trace *wy_scenario_pretraining(const char *name_or_path, const char *name, GError **error);
