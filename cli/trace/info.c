#include "cli/trace/trace.h"

static bool info(char **argv, GError **error)
{
    g_auto(wy_key_flags) flags = {0};
    if (!wy_key_flags_parse(&wy_trace_info_command, argv, &wy_trace_section, NULL, &flags, error))
        return false;
    const char *name = flags.arguments.count == 1 ? flags.arguments.operands[0] : "the recording";
    g_autoptr(wy_recording) recording = NULL;
    g_autoptr(wy_trace) trace = NULL;
    char **operands = flags.arguments.operands;
    if (!wy_trace_keys_pretraining(flags.keys, "pretraining", 1, &trace, error))
        return false;
    if (operands[0] && wy_names_a_scenario(operands[0]) && wy_yaml_count(flags.tree) > 1)
        return wy_fail(error, "a scenario's trace is described by its own keys; remove the options");
    if (!trace)
        trace = operands[0] && wy_names_a_scenario(operands[0])
                    ? wy_scenario_pretraining(operands[0], operands[1], error)
                    : wy_trace_keys_read(flags.keys, name, "--", NULL, &recording, error);
    if (!trace)
        return false;
    g_autoptr(wy_result) result = wy_trace_figures(trace, recording);
    wy_cli_show(result, flags.arguments.json, wy_terminal_trace);
    return true;
}

const wy_command wy_trace_info_command = {
    .name = "trace info",
    .operands = "FILE...",
    .summary = "Show what a recording holds; several files are the nodes of one job",
    .details = "A FILE is a table, or a log of nvidia-smi, dcgmi dmon, WattAMeter, Prometheus, Weights & Biases or "
               "MLPerf. It may be gzipped, zipped or an .xlsx file.\n"
               "Each option is also a key of a scenario's traces.NAME, with _ for -.\n"
               "In place of files, give --pretraining '{step: 6s}', or a scenario and the name of such a trace in it.\n"
               "Example: wattyear trace info gpu.csv --gpu-tdp-w 700",
    .run = info};
