#include "cli/trace/trace.h"

#include <math.h>

static const wy_term terms[] = {
    {"count", "1", "Count", "How many there are."},
    {"traces", "", "Traces", "Table: a row for each."},
    {"traces.name", "", "Name", "By which a scenario asks for it."},
    {"traces.origin", "", "Origin", "measured, modeled or hypothetical."},
    {"traces.boundary", "", "Boundary", "What the power includes."},
    {"traces.nodes", "1", "Nodes", "That the job ran on."},
    {"traces.gpus", "1", "GPUs", "Of the whole job, if known."},
    {"traces.duration_s", "s", "Length", "In whole ticks of 0.1 s."},
    {"traces.mean_w", "W", "Mean", "Of the whole job."},
    {"traces.energy_kwh", "kWh", "Energy", "Likewise."},
    {"traces.peak_w", "W", "Peak", "The highest mean over 0.1 s."},
    {"traces.loop_from_s", "s", "Loop from", "The start of the steady part."},
    {"traces.loop_to_s", "s", "Loop to", "Its end."},
    {"traces.workload", "", "Workload", "A name for all the runs of its family."},
    {"traces.group", "", "Group", "A name for those of its size or kind."},
    {"traces.kind", "", "Kind", "Of an inference run's requests: code or conversation."},
    {"traces.rate_per_s", "requests/s", "Rate", "That an inference run was offered."},
    {"traces.source", "", "Source", "A path or a citation."},
    {"inference", "", "Inference runs (--json lists each)", "Table, on the terminal only: a row for each group."},
    {"inference.group", "", "Group", "A name for all of them."},
    {"inference.runs", "1", "Runs", "How many there are."},
    {"inference.origin", "", "Origin", "Of the first."},
    {"inference.mean_w", "W", "Mean", "Over all their time."},
    {0},
};

/* A terminal has room only for the first columns. */
static void add_row(wy_frame *table, const wy_library_entry *entry, bool is_full)
{
    const wy_trace *about = &entry->about;
    wy_frame_put_text(table, "name", about->name);
    wy_frame_put_text(table, "origin", wy_origin_names[about->origin]);
    wy_frame_put_text(table, "boundary", wy_boundary_names[about->boundary]);
    wy_frame_put(table, "gpus", about->gpus ? (double)about->gpus : NAN);
    wy_frame_put(table, "duration_s", wy_seconds(about->length));
    wy_frame_put(table, "mean_w", entry->energy_j / wy_seconds(about->length));
    if (!is_full)
        return;
    wy_frame_put(table, "nodes", about->nodes);
    wy_frame_put(table, "energy_kwh", entry->energy_j / 3.6e6);
    wy_frame_put(table, "peak_w", entry->peak_w);
    wy_frame_put(table, "loop_from_s", wy_seconds(about->loop_from));
    wy_frame_put(table, "loop_to_s", wy_seconds(about->loop_to));
    wy_frame_put_text(table, "workload", about->workload);
    wy_frame_put_text(table, "group", entry->group);
    wy_frame_put_text(table, "kind", entry->kind);
    wy_frame_put(table, "rate_per_s", about->rate_per_s);
    wy_frame_put_text(table, "source", about->source);
}

/* Inference runs come by the thousand and have long names, so a terminal shows their groups. */
static void list_group(wy_frame *table, const wy_library *library, size_t *index)
{
    const wy_library_entry *first = wy_library_at(library, *index);
    double runs = 0, ticks = 0, energy_j = 0;
    for (; *index < wy_library_count(library) && g_str_equal(wy_library_at(library, *index)->group, first->group);
         ++*index) {
        runs++;
        ticks += (double)wy_library_at(library, *index)->about.length;
        energy_j += wy_library_at(library, *index)->energy_j;
    }
    wy_frame_put_text(table, "group", first->group);
    wy_frame_put(table, "runs", runs);
    wy_frame_put_text(table, "origin", wy_origin_names[first->about.origin]);
    wy_frame_put(table, "mean_w", energy_j / ticks * WY_SECOND);
}

static bool list_library(const char *path, wy_frame *table, bool is_full, GError **error)
{
    g_autoptr(wy_library) library = wy_library_open(path, error);
    if (!library)
        return false;
    wy_frame *groups = is_full ? NULL : wy_result_add_frame(table->owner, "inference", false);
    for (size_t i = 0; i < wy_library_count(library);) {
        if (groups && json_object_get(wy_library_at(library, i)->record, "kind"))
            list_group(groups, library, &i);
        else
            add_row(table, wy_library_at(library, i++), is_full);
    }
    wy_result_set_count(table->owner, (int64_t)wy_library_count(library), "count");
    return true;
}

static bool list_profiles(wy_frame *table, bool is_full, GError **error)
{
    g_autoptr(wy_profiles) profiles = wy_profiles_new(error);
    for (size_t i = 0; profiles && i < wy_profiles_count(profiles); i++) {
        g_autoptr(wy_trace) trace = wy_profiles_generate(profiles, i, error);
        if (!trace)
            return false;
        wy_sample_range range = wy_sample_range_of(trace->power_w, trace->length);
        add_row(table,
                &(wy_library_entry){*trace, wy_profiles_at(profiles, i)->size, "",
                                    range.mean * wy_seconds(trace->length), range.most},
                is_full);
    }
    wy_result_set_count(table->owner, (int64_t)wy_frame_rows(table), "count");
    return profiles;
}

static bool list(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&wy_trace_list_command, argv, NULL, 0, 1, &arguments, error))
        return false;
    g_autoptr(wy_result) result = wy_result_new();
    wy_result_declare(result, terms);
    wy_frame *table = wy_result_add_frame(result, "traces", false);
    if (arguments.count ? !list_library(arguments.operands[0], table, arguments.json, error)
                        : !list_profiles(table, arguments.json, error))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_figures);
    return true;
}

const wy_command wy_trace_list_command = {
    .name = "trace list",
    .operands = "[LIBRARY.h5]",
    .summary = "List the traces of a library, or the built-in profiles",
    .details = "With --json, each also has its loop, its source, and an inference run's rate and kind.",
    .run = list};
