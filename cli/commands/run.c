#include "sim/run/run.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "sim/run/workbook.h"
#include "sim/scenario/facility/facility.h"

#define SERIES_FILE "series.csv"
#define JOBS_FILE "jobs.csv"
#define METERS_FILE "meters.csv"

WY_COMMAND(command);

static wy_result *simulate(const wy_site *site, wy_folder *folder, bool wants_jobs, bool wants_meters, GError **error)
{
    g_auto(wy_progress_bar) bar = {0};
    wy_run_options options = {site->threads, wy_progress_bar_start(&bar)};
    g_autoptr(wy_csv) jobs = wants_jobs ? wy_csv_open(wy_folder_file(folder, JOBS_FILE), error) : NULL;
    if (wants_jobs && !jobs)
        return NULL;
    g_autoptr(wy_csv) meters = wants_meters ? wy_csv_open(wy_folder_file(folder, METERS_FILE), error) : NULL;
    if (wants_meters && !meters)
        return NULL;
    options.jobs_csv = jobs;
    options.meters_csv = meters;
    g_autoptr(wy_result) result = wy_site_run(site, &options, error);
    if (!result || (jobs && !wy_csv_close(jobs, error)) || (meters && !wy_csv_close(meters, error)))
        return NULL;
    return g_steal_pointer(&result);
}

static bool run(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    gboolean wants_series = FALSE, wants_jobs = FALSE, wants_meters = FALSE, wants_workbook = FALSE;
    const GOptionEntry options[] = {
        WY_SET_OPTION(arguments),
        WY_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        WY_THREADS_OPTION(arguments),
        {"series-csv", 0, 0, G_OPTION_ARG_NONE, &wants_series, "Also write " SERIES_FILE ", with a row for each step",
         NULL},
        {"jobs-csv", 0, 0, G_OPTION_ARG_NONE, &wants_jobs, "Also write " JOBS_FILE ", with a row for each job", NULL},
        {"meters-csv", 0, 0, G_OPTION_ARG_NONE, &wants_meters,
         "Also write " METERS_FILE ", with what each meter would read", NULL},
        {"workbook", 0, 0, G_OPTION_ARG_NONE, &wants_workbook,
         "Also write the six files that `wattyear workbook` reads", NULL},
        {0},
    };
    if (!wy_cli_parse(&command, argv, options, 0, 1, &arguments, error))
        return false;
    int threads = wy_cli_threads(arguments.threads, error);
    g_autoptr(wy_scenario) scenario =
        threads ? wy_cli_scenario(arguments.operands[0], arguments.assignments, error) : NULL;
    g_autoptr(wy_site) site = scenario ? wy_site_new(scenario, threads, error) : NULL;
    if (!site || (wants_meters && !wy_site_needs_plant(site, "--meters-csv", error)))
        return false;
    g_autoptr(wy_folder) folder = wy_folder_open(arguments.out, scenario->name, arguments.force, error);
    if (!folder || (wants_series && !wy_folder_expect(folder, SERIES_FILE, error)) ||
        (wants_jobs && !wy_folder_expect(folder, JOBS_FILE, error)) ||
        (wants_meters && !wy_folder_expect(folder, METERS_FILE, error)) ||
        (wants_workbook && !wy_workbook_expect(folder, error)))
        return false;

    g_autoptr(wy_result) result = simulate(site, folder, wants_jobs, wants_meters, error);
    if (!result || !wy_result_store(result, folder, threads, error) ||
        (wants_series && !wy_series_csv_write(result, wy_folder_file(folder, SERIES_FILE), error)) ||
        (wants_workbook && !wy_workbook_export(site, result, folder, error)) || !wy_folder_commit(folder, error))
        return false;
    wy_cli_show(result, arguments.json, wy_terminal_run);
    g_autofree char *more =
        g_strconcat(wants_series ? ", " SERIES_FILE : "", wants_jobs ? ", " JOBS_FILE : "",
                    wants_meters ? ", " METERS_FILE : "", wants_workbook ? ", and the workbook" : "", NULL);
    wy_cli_list_files(&arguments, folder, more);
    return true;
}

static const wy_command command = {10,
                                   "run",
                                   "[SCENARIO]",
                                   "Simulate a scenario, print its figures and store its results",
                                   WY_SCENARIO_HELP
                                   "Example: wattyear run colocation --set jobs.utilization=0.6 --out year",
                                   run};
