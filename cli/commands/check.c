#include "cli/cli.h"
#include "sim/run/run.h"

WY_COMMAND(command);

static bool check(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    const GOptionEntry options[] = {WY_SET_OPTION(arguments), {0}};
    if (!wy_cli_parse(&command, argv, options, 0, 1, &arguments, error))
        return false;
    g_autoptr(wy_scenario) scenario = wy_cli_scenario(arguments.operands[0], arguments.assignments, error);
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, wy_threads(0), error) : NULL;
    g_autoptr(wy_result) result = site ? wy_site_check(site, error) : NULL;
    if (!result)
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_run);
    guint warnings = result->warnings->len;
    if (!arguments.json)
        wy_cli_say(false, "\nThe scenario and its inputs can be run, with %u warning%s.", warnings,
                   warnings == 1 ? "" : "s");
    return true;
}

static const wy_command command = {30,
                                   "check",
                                   "[SCENARIO]",
                                   "Read every input and report problems, without simulating",
                                   WY_SCENARIO_HELP
                                   "With --json, provenance.scenario is the scenario with all its defaults.",
                                   check};
