#include "output/stored/export.h"
#include "cli/cli.h"
#include "output/json.h"
#include "output/stored/utility.h"

WY_COMMAND(command);

static bool read_step(const char *text, wy_export_spec *spec, GError **error)
{
    if (text && !wy_duration_parse(text, &spec->step, error))
        return wy_fail_within(error, "--step: ");
    if (!spec->step)
        return wy_fail(error, "--step must be longer than zero, such as 15min or 1h");
    if (spec->is_8760 && spec->step != WY_HOUR)
        return wy_fail(error, "--8760 has a row for each hour; leave out --step, or use --standard-time in its place");
    return true;
}

/* Exports of one run with different options stand side by side. */
static char *file_name(wy_export_spec spec, const char *extension)
{
    if (spec.is_8760)
        return g_strconcat("load-8760", extension, NULL);
    return g_strconcat("load-", wy_duration_text(spec.step).text, spec.in_standard_time ? "-standard" : "", extension,
                       NULL);
}

static bool export_for_utility(const wy_arguments *arguments, GError **error)
{
    const char *source = arguments->operands[0];
    g_autoptr(wy_result) run = wy_result_load(source, error);
    g_autoptr(wy_folder) folder =
        run ? wy_folder_for_derived(source, arguments->out, WY_UTILITY_PAGE, arguments->force, error) : NULL;
    if (!folder)
        return false;
    g_autoptr(wy_result) data = wy_utility_data(run, error);
    if (!data || !wy_utility_store(data, run, folder, error))
        return wy_fail_within(error, "%s: ", source);
    if (!wy_folder_commit(folder, error))
        return false;
    wy_cli_show(data, arguments->json, wy_terminal_utility);
    wy_cli_say(arguments->json, "\nFiles in %s: %s", wy_folder_path(folder), wy_result_text(data, "utility.files"));
    return true;
}

static bool export(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_autofree char *step = NULL;
    gboolean in_standard_time = FALSE, is_8760 = FALSE, for_utility = FALSE;
    const GOptionEntry options[] = {
        {"step", 0, 0, G_OPTION_ARG_FILENAME, &step,
         "The length of a row, a multiple of the stored step; by default, 1h", "DURATION"},
        {"standard-time", 0, 0, G_OPTION_ARG_NONE, &in_standard_time, "Keep the clock on standard time all year", NULL},
        {"8760", 0, 0, G_OPTION_ARG_NONE, &is_8760,
         "Write a year's hours from 1 January, in standard time, without 29 February", NULL},
        {"utility", 0, 0, G_OPTION_ARG_NONE, &for_utility,
         "Write what an interconnection request asks for, as a page and CSV files", NULL},
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.out, "Write to this folder, in place of the run's own",
         "DIR"},
        WY_FORCE_OPTION(arguments),
        {0},
    };
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error))
        return false;
    if (for_utility && (step || in_standard_time || is_8760))
        return wy_fail(error, "--utility writes the 8,760 hours in standard time by itself; leave out --step, "
                              "--standard-time and --8760");
    if (for_utility)
        return export_for_utility(&arguments, error);
    wy_export_spec spec = {WY_HOUR, in_standard_time, is_8760};
    if (!read_step(step, &spec, error))
        return false;

    const char *source = arguments.operands[0];
    g_autofree char *csv_name = file_name(spec, ".csv"), *json_name = file_name(spec, ".json");
    g_autoptr(wy_result) run = wy_result_load(source, error);
    g_autoptr(wy_folder) folder =
        run ? wy_folder_for_derived(source, arguments.out, csv_name, arguments.force, error) : NULL;
    g_autoptr(wy_csv) csv = folder ? wy_csv_open(wy_folder_file(folder, csv_name), error) : NULL;
    if (!csv)
        return false;
    g_autoptr(wy_result) notes = wy_export(run, spec, csv, error);
    if (!notes)
        return wy_fail_within(error, "%s: ", source);
    g_autofree char *json = wy_json_text(notes);
    if (!wy_csv_close(csv, error) || !wy_folder_put(folder, json_name, json, error) || !wy_folder_commit(folder, error))
        return false;
    wy_cli_show(notes, arguments.json, wy_terminal_figures);
    wy_cli_say(arguments.json, "\nFiles in %s: %s, %s", wy_folder_path(folder), csv_name, json_name);
    return true;
}

static const wy_command command = {
    36,
    "export",
    "DIR",
    "Write a run's load shape, or the data that a utility asks for",
    "Times are on the clock of the run's time zone, with its UTC offset.\nExample: wattyear export year --8760",
    export};
