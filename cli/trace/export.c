#include "cli/trace/trace.h"

#include <inttypes.h>

#include "output/folder/new_file.h"

static const wy_term terms[] = {
    {"name", "", "Trace", "Its name."}, {"file", "", "File", "The CSV file that was written."}, {0}};

/* The first of the traces that `name` stands for, in the library if there is one. Sets how many there are. */
static wy_trace *find(const char *library_path, const char *name, size_t *count, GError **error)
{
    g_autoptr(wy_library) library = library_path ? wy_library_open(library_path, error) : NULL;
    g_autoptr(wy_profiles) profiles = library || !library_path ? wy_profiles_new(error) : NULL;
    if (!profiles)
        return NULL;
    g_autoptr(GArray) found = library ? wy_library_find(library, name) : g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; !library && i < wy_profiles_count(profiles); i++)
        if (wy_profile_is_named(wy_profiles_at(profiles, i), name))
            g_array_append_val(found, i);
    *count = found->len;
    if (found->len)
        return library ? wy_library_read(library, g_array_index(found, size_t, 0), error)
                       : wy_profiles_generate(profiles, g_array_index(found, size_t, 0), error);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_autofree char *hint = wy_trace_name_hint(name, known, library, library ? NULL : profiles);
    if (library)
        return wy_fail(error, "%s has no trace \"%s\"; %s", library_path, name, hint);
    return wy_fail(error,
                   "\"%s\" is no built-in profile; for a library's trace give the library and then its name, or %s",
                   name, hint);
}

/* The trace that --pretraining describes, on one GPU. */
static wy_trace *describe(const char *keys, GError **error)
{
    g_autoptr(wy_yaml) tree = wy_yaml_parse(keys, "--pretraining", NULL, false, error);
    if (!tree)
        return NULL;
    wy_yaml_wrap(tree, WY_MAP, "pretraining");
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const wy_trace_keys *stated = wy_keys_bind(&wy_trace_section, tree, memory, error);
    wy_trace *trace = NULL;
    if (stated && wy_trace_keys_pretraining(stated, "pretraining", 1, &trace, error) && !trace)
        return wy_fail(error, "--pretraining describes no trace; give its keys, as in '{step: 6s}'");
    return trace;
}

/* Nine digits keep every bit of a sample. */
static void print_csv(const void *data, FILE *stream)
{
    const wy_trace *trace = data;
    (void)fprintf(stream, "time_s,power_w%s\n", trace->gpu_w ? ",gpu_power_w" : "");
    for (wy_tick tick = 0; tick < trace->length && !ferror(stream); tick++) {
        (void)fprintf(stream, "%" PRId64 ".%" PRId64 ",%.9g", tick / WY_SECOND, tick % WY_SECOND, trace->power_w[tick]);
        if (trace->gpu_w)
            (void)fprintf(stream, ",%.9g", trace->gpu_w[tick]);
        (void)fputc('\n', stream);
    }
}

static bool export(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_autofree char *named = NULL, *pretraining = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &named, "The trace, in place of the last argument", "NAME"},
        WY_OPTION("pretraining", 0, FILENAME, &pretraining, "In place of a name: such a trace on one GPU of 700 W",
                  "YAML"),
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.out, "Write to this new file, in place of standard output",
         "FILE"},
        {0},
    };
    if (!wy_cli_parse(&wy_trace_export_command, argv, options, 0, 2, &arguments, error))
        return false;
    size_t given = arguments.count + (named != NULL);
    if (pretraining ? given > 0 : given < 1 || given > 2)
        return wy_fail(error, "name one trace; the form is `wattyear trace export %s`",
                       wy_trace_export_command.operands);
    const char *name = named || !given ? named : arguments.operands[given - 1],
               *within = given == 2 ? arguments.operands[0] : NULL;
    size_t count = 1;
    g_autoptr(wy_trace) trace = pretraining                             ? describe(pretraining, error)
                                : within && wy_names_a_scenario(within) ? wy_scenario_pretraining(within, name, error)
                                                                        : find(within, name, &count, error);
    if (!trace || (arguments.out && !wy_new_file_print(arguments.out, print_csv, trace, error)))
        return false;

    g_autoptr(wy_result) result = wy_trace_figures(trace, NULL);
    wy_result_declare(result, terms);
    wy_result_set_text(result, trace->name, "name");
    if (arguments.out)
        wy_result_set_text(result, arguments.out, "file");
    if (count > 1)
        wy_result_mention(result, "%s stands for %zu runs, and this is the first, %s", name, count, trace->name);
    if (arguments.out || arguments.json) {
        wy_cli_show(result, arguments.json, wy_terminal_trace);
        return true;
    }
    if (count > 1)
        wy_cli_diagnostic("warning", result->warnings->pdata[0]);
    print_csv(trace, stdout);
    return true;
}

const wy_command wy_trace_export_command = {
    .name = "trace export",
    .operands = "[LIBRARY.h5|SCENARIO] NAME",
    .summary = "Write a built-in profile, a library's trace or a pretraining trace as CSV",
    .details = "The columns are time_s, power_w and, if the GPUs' part is known, gpu_power_w. With --json only --out "
               "gets them.\n"
               "Example: wattyear trace export llama2_70b_lora_16n_10742842 --out llama.csv",
    .run = export};
