#include "sim/studies/calibrate/calibrate.h"
#include "cli/key_flags.h"
#include "cli/progress.h"

WY_COMMAND(command);

static wy_result *fit(const wy_scenario *scenario, const wy_key_flags *flags, char **argv, int threads, GError **error)
{
    g_autofree char *words = wy_cli_command_line(argv);
    g_auto(wy_progress_bar) bar = {0};
    return wy_calibrate(scenario, flags->keys, words, &(wy_run_options){threads, wy_progress_bar_start(&bar)}, error);
}

static bool calibrate(char **argv, GError **error)
{
    g_auto(wy_key_flags) flags = {0};
    wy_arguments *arguments = &flags.arguments;
    g_autofree char *fill = NULL;
    const GOptionEntry options[] = {
        WY_SET_OPTION(*arguments),
        WY_OUT_OPTION(*arguments),
        WY_FORCE_OPTION(*arguments),
        WY_THREADS_OPTION(*arguments),
        {"fill", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &fill},
        {0},
    };
    if (!wy_key_flags_parse(&command, argv, &wy_calibrate_section, options, &flags, error))
        return false;
    if (fill)
        return wy_fail(error, "a calibration leaves out the meter's gaps, and never fills them; remove --fill");
    int threads = wy_cli_threads(arguments->threads, error);
    g_autoptr(wy_scenario) scenario =
        threads ? wy_cli_scenario(arguments->operands[0], arguments->assignments, error) : NULL;
    g_autoptr(wy_folder) folder =
        scenario ? wy_folder_open(arguments->out, scenario->name, arguments->force, error) : NULL;
    if (!folder || !wy_folder_expect(folder, WY_CALIBRATED_FILE, error))
        return false;
    g_autoptr(wy_result) result = fit(scenario, &flags, argv, threads, error);
    if (!result || !wy_calibrated_store(result, folder, error) || !wy_result_commit(result, folder, error))
        return false;
    wy_cli_show(result, arguments->json, wy_terminal_calibration);
    wy_cli_list_files(arguments, folder, ", " WY_CALIBRATED_FILE);
    return true;
}

static const wy_command command = {
    55,
    "calibrate",
    "SCENARIO",
    "Fit a site's watts to its meter, and say how well they predict",
    "SCENARIO has the fleet and a log of jobs. The fitted scenario is written as " WY_CALIBRATED_FILE ".\n"
    "Example: wattyear calibrate site.yaml --meter power.csv --fit-until 2023-05-01T12:00 --out fitted",
    calibrate};
