#include "output/stored/compare.h"
#include "cli/cli.h"

WY_COMMAND(command);

static bool compare(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    gboolean shows_all = FALSE;
    const GOptionEntry options[] = {
        WY_OPTION("all", 0, NONE, &shows_all, "Show all that differs, in place of a dozen figures", NULL),
        WY_ALSO_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        {0}};
    if (!wy_cli_parse(&command, argv, options, 2, SIZE_MAX, &arguments, error))
        return false;
    if (arguments.count > WY_MOST_COMPARED)
        return wy_fail(error, "%zu runs are too many to set side by side; name at most %d, or use `wattyear sweep`",
                       arguments.count, WY_MOST_COMPARED);
    g_autoptr(wy_result) result = wy_compare((const char *const *)arguments.operands, error);
    g_autoptr(wy_folder) folder = NULL;
    return result && wy_cli_open_out(&arguments, &folder, error) &&
           wy_cli_finish(result, folder, &arguments, shows_all ? wy_terminal_whole_comparison : wy_terminal_comparison,
                         error);
}

static const wy_command command = {
    34,
    "compare",
    "DIR DIR...",
    "Set stored runs side by side, with the inputs that differ",
    "Each difference is from the first run.\nExample: wattyear compare fifo easy --out comparison",
    compare};
