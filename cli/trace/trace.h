/* The subcommands of `wattyear trace`, and what they share. */
#pragma once

#include "cli/cli.h"
#include "sim/scenario/traces/files.h"
#include "workloads/traces/names.h"

extern const wy_command wy_trace_info_command, wy_trace_import_command, wy_trace_list_command, wy_trace_export_command;

/* The keys of `traces.NAME` as flags, with the operands for its `file`. Start it zeroed. */
typedef struct {
    wy_arguments arguments;
    wy_yaml *tree; /* the keys that were given */
    const wy_trace_keys *keys;
    GPtrArray *memory;
} wy_trace_flags;

/* Reads the flags, and `more` options if that is not NULL. */
bool wy_trace_flags_parse(const wy_command *command, char **argv, const GOptionEntry *more, wy_trace_flags *flags,
                          GError **error);
void wy_trace_flags_clear(wy_trace_flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_trace_flags, wy_trace_flags_clear)

/* A result with the figures of a trace and its shape. `recording` is NULL for one that was not just read. */
wy_result *wy_trace_figures(const wy_trace *trace, const wy_recording *recording);
/* Sets the figures under `dirty`. */
void wy_trace_note_defects(wy_result *result, const int64_t defects[WY_DEFECT_KINDS]);
