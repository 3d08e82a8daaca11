#include "facility/audit/meter_plan/plan.h"
#include "cli/meters/meters.h"
#include "cli/progress.h"
#include "output/folder/new_file.h"
#include "sim/run/run.h"
#include "sim/scenario/facility/facility.h"

static wy_result *simulate(const wy_site *site, GError **error)
{
    g_auto(wy_progress_bar) bar = {0};
    return wy_site_run(site, &(wy_run_options){site->threads, wy_progress_bar_start(&bar)}, error);
}

static bool plan(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    const GOptionEntry options[] = {
        WY_SET_OPTION(arguments),
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.out, "Also write the meter tree to this new YAML file",
         "FILE"},
        WY_THREADS_OPTION(arguments),
        {0},
    };
    if (!wy_cli_parse(&wy_meters_plan_command, argv, options, 0, 1, &arguments, error))
        return false;
    int threads = wy_cli_threads(arguments.threads, error);
    const char *name = arguments.count ? arguments.operands[0] : "campus";
    g_autoptr(wy_scenario) scenario = threads ? wy_cli_scenario(name, arguments.assignments, error) : NULL;
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, threads, error) : NULL;
    g_autoptr(wy_result) result =
        site && wy_site_needs_plant(site, "a meter plan", error) ? simulate(site, error) : NULL;
    if (!result)
        return false;
    g_autofree char *tree = wy_meter_tree_text(result);
    if (arguments.out && !wy_new_file(arguments.out, tree, error))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_meters_plan);
    if (arguments.out)
        wy_cli_say(arguments.json, "\nWrote the meter tree to %s.", arguments.out);
    return true;
}

const wy_command wy_meters_plan_command = {
    .name = "meters plan",
    .operands = "[SCENARIO]",
    .summary = "List the meters that a plant needs for its PUE and kW a ton",
    .details = "The expected ranges come from simulating SCENARIO; the default is campus.\n"
               "Example: wattyear meters plan campus --out meters.yaml",
    .run = plan};
