#include "sim/reference.h"
#include "cli/cli.h"

WY_COMMAND(command);

static bool reference(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&command, argv, NULL, 1, 1, &arguments, error))
        return false;
    bool wants_keys = g_str_equal(arguments.operands[0], "keys");
    if (!wants_keys && !g_str_equal(arguments.operands[0], "figures"))
        return wy_fail(error, "there is no reference of \"%s\"; choose keys or figures", arguments.operands[0]);
    g_autoptr(wy_result) result = wants_keys ? wy_key_reference() : wy_figure_reference();
    wy_cli_show(result, arguments.json, wy_reference_page);
    return true;
}

static const wy_command command = {
    200, "reference", "keys|figures", "List every key of a scenario, or every figure of a run", NULL, reference};
