#include "cli/trace/trace.h"

#include <string.h>

#include "cli/progress.h"
#include "cli/trace/update.h"
#include "core/names.h"
#include "workloads/traces/library/archive.h"

static const wy_term terms[] = {
    {"library.file", "", "Library", "The file that was written."},
    {"library.imported", "1", "Imported", "The traces that were added or replaced."},
    {"library.traces", "1", "Now holds", "All that it has."},
    {0},
};

typedef struct {
    char *name;
    wy_key_flags flags;
} option_values;

static void option_values_clear(option_values *given)
{
    g_free(given->name);
    wy_key_flags_clear(&given->flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(option_values, option_values_clear)

static bool commit(const option_values *given, wy_library_update *update, wy_result *result, GError **error)
{
    int64_t added, total;
    if (!wy_library_update_commit(update, &added, &total, error))
        return false;
    wy_result_declare(result, terms);
    wy_result_set_text(result, given->flags.arguments.out, "library.file");
    wy_result_set_count(result, added, "library.imported");
    wy_result_set_count(result, total, "library.traces");
    return true;
}

static wy_result *import_recording(const option_values *given, GError **error)
{
    if (!given->name || !wy_name_is_valid(given->name) || strlen(given->name) > WY_LONGEST_TRACE_NAME)
        return wy_fail(error, "the trace needs a name of up to %d letters, digits, _ and -; give it with --name",
                       WY_LONGEST_TRACE_NAME);
    g_autoptr(wy_recording) recording = NULL;
    g_autoptr(wy_trace) trace = wy_trace_keys_read(given->flags.keys, given->name, "--", NULL, &recording, error);
    if (!trace)
        return NULL;
    g_autoptr(wy_result) result = wy_trace_figures(trace, recording);
    json_auto_t *notes = wy_library_notes(recording);

    g_auto(wy_progress_bar) bar = {0};
    wy_progress_bar_start(&bar); /* for its clean way to stop */
    g_autoptr(wy_library_update) update =
        wy_library_update_new(given->flags.arguments.out, given->flags.arguments.force, error);
    return update && wy_library_update_put(update, trace, notes, error) && commit(given, update, result, error)
               ? g_steal_pointer(&result)
               : NULL;
}

static bool check_archive_flags(const option_values *given, GError **error)
{
    const wy_yaml *keys = given->flags.tree;
    if (given->name || wy_yaml_count(keys) > 1U + (wy_yaml_get(keys, "max_gap") != NULL))
        return wy_fail(error,
                       "%s is a zip file, which is read as the published archive and describes its own runs; give only "
                       "--out, --force and --max-gap",
                       given->flags.arguments.operands[0]);
    return true;
}

static wy_result *import_archive(const option_values *given, GError **error)
{
    g_auto(wy_progress_bar) bar = {0};
    wy_progress progress = wy_progress_bar_start(&bar);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    wy_archive_import job = {given->flags.arguments.operands[0], "--",
                             .take = wy_library_update_put,      .report = progress.report,
                             .report_data = progress.data,       .warnings = warnings};
    if (!check_archive_flags(given, error) || !wy_trace_keys_max_gap(given->flags.keys, &job.max_gap_s, error))
        return NULL;
    g_autoptr(wy_library_update) update = job.data =
        wy_library_update_new(given->flags.arguments.out, given->flags.arguments.force, error);
    g_autoptr(wy_result) result = wy_result_new();
    if (!update || !wy_archive_read(&job, error) || !commit(given, update, result, error))
        return NULL;
    wy_trace_note_defects(result, job.defects);
    for (guint i = 0; i < warnings->len; i++)
        wy_result_warn(result, "%s", (const char *)warnings->pdata[i]);
    return g_steal_pointer(&result);
}

static bool import(char **argv, GError **error)
{
    g_auto(option_values) given = {0};
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &given.name, "Keep the trace under this name", "NAME"},
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &given.flags.arguments.out, "The library to add to, or to make",
         "LIBRARY.h5"},
        {"force", 'f', 0, G_OPTION_ARG_NONE, &given.flags.arguments.force, "Replace traces of the same name there",
         NULL},
        {0},
    };
    if (!wy_key_flags_parse(&wy_trace_import_command, argv, &wy_trace_section, options, &given.flags, error))
        return false;
    if (!given.flags.arguments.out || !*given.flags.arguments.out)
        return wy_fail(error, "the library is missing; name it with --out LIBRARY.h5");
    const wy_arguments *arguments = &given.flags.arguments;
    bool is_archive =
        arguments->count == 1 && (given.name ? wy_is_published_archive : wy_is_zip)(arguments->operands[0]);
    g_autoptr(wy_result) result = is_archive ? import_archive(&given, error) : import_recording(&given, error);
    if (!result)
        return false;
    wy_cli_show(result, arguments->json, is_archive ? wy_terminal_figures : wy_terminal_trace);
    if (!arguments->json) {
        wy_cli_say(false, "\nTo use it, give a scenario `trace_library: %s`%s%s.", given.flags.arguments.out,
                   is_archive ? "" : ", and a weight in jobs.mix to ", is_archive ? "" : given.name);
    }
    return true;
}

const wy_command wy_trace_import_command = {
    .name = "trace import",
    .operands = "FILE... --name NAME --out LIBRARY.h5",
    .summary = "Keep a recording, or the published archive, in a library",
    .details = "FILE and the options are as for `wattyear trace info`. The published archive needs no --name.\n"
               "Example: wattyear trace import dataset.zip --out nlr.h5",
    .run = import};
