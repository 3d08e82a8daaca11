#include "output/stored/compare.h"
#include "cli/cli.h"
#include "output/store.h"
#include "output/terminal/terminal.h"

WY_COMMAND(command);

static bool compare(char **argv, GError **error)
{
    g_autofree char *out = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        WY_ALSO_OUT_OPTION(&out),
        WY_FORCE_OPTION(&force),
        {0},
    };
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&command, argv, options, 2, SIZE_MAX, &arguments, error))
        return false;
    if (arguments.count > WY_MOST_COMPARED)
        return wy_fail(error, "%zu runs are too many to set side by side; name at most %d, or use `wattyear sweep`",
                       arguments.count, WY_MOST_COMPARED);
    g_autoptr(wy_result) result = wy_compare((const char *const *)arguments.operands, error);
    if (!result)
        return false;
    g_autoptr(wy_folder) folder = out ? wy_folder_open(out, NULL, force, error) : NULL;
    if (out && !(folder && wy_result_store(result, folder, error) && wy_folder_commit(folder, error)))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_comparison);
    if (out && !arguments.json)
        wy_cli_tell(false, "\nFiles in %s: " WY_REPORT_FILE ", " WY_SUMMARY_FILE ", " WY_RESULT_FILE, out);
    return true;
}

static const wy_command command = {
    34,
    "compare",
    "DIR DIR...",
    "Set stored runs side by side, with the inputs that differ",
    "Each difference is from the first run.\nExample: wattyear compare fifo easy --out comparison",
    compare};
