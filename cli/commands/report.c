#include "cli/cli.h"

WY_COMMAND(command);

static bool report(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    const GOptionEntry options[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.out, "Write to this folder, in place of the result's own",
         "DIR"},
        WY_FORCE_OPTION(arguments),
        {0},
    };
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error))
        return false;
    g_autoptr(wy_result) result = wy_result_load(arguments.operands[0], error);
    g_autoptr(wy_folder) folder =
        result ? wy_folder_for_derived(arguments.operands[0], arguments.out, WY_REPORT_FILE, arguments.force, error)
               : NULL;
    if (!folder || !wy_report_store(result, folder, error) || !wy_folder_commit(folder, error))
        return false;
    if (arguments.json)
        wy_cli_show(result, true, NULL);
    g_autofree char *path = g_build_filename(wy_folder_path(folder), WY_REPORT_FILE, NULL);
    wy_cli_say(arguments.json, "The report is %s", path);
    return true;
}

static const wy_command command = {32,   "report", "DIR", "Draw " WY_REPORT_FILE " again from a stored result",
                                   NULL, report};
