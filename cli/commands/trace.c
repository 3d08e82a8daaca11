#include "cli/trace/trace.h"

WY_COMMAND(command);

static bool trace(char **argv, GError **error)
{
    const wy_command *subcommands[] = {&wy_trace_info_command, &wy_trace_import_command, &wy_trace_list_command,
                                       &wy_trace_export_command};
    return wy_cli_dispatch(&command, subcommands, G_N_ELEMENTS(subcommands), argv, error);
}

static const wy_command command = {55,   "trace", "COMMAND ...", "Inspect, import, list and export power traces",
                                   NULL, trace};
