#include "facility/audit/workbook/workbook.h"

#include <math.h>

#include "cli/cli.h"
#include "cli/number.h"
#include "readers/table/table.h"
#include "sim/scenario/period.h"

WY_COMMAND(command);

static const wy_number_option pue_step = {"pue-step", "The change in PUE to study; by default, 0.05", "STEP", -10, 10};
static const wy_number_option load_step = {
    "load-step", "The change in each group's load; by default, 10%", "STEP", -1, 1, true};
static const wy_number_option hours_step = {"hours-step", "Also study so many more hours of each phase", "H", -1e6,
                                            1e6};

static wy_result *evaluate(const char *folder, const char *order, wy_workbook_steps steps, GError **error)
{
    wy_date_order date_order = order ? wy_column_among(wy_date_order_names, order) : WY_DATES_UNSTATED;
    if (order && date_order == WY_DATES_UNSTATED)
        return wy_fail(error, "--date-order takes day-first or month-first, got \"%s\"", order);
    g_autoptr(wy_workbook) book = wy_workbook_read(folder, date_order, error);
    if (!book)
        return NULL;
    g_autoptr(wy_result) result = wy_result_new();
    wy_report_period(wy_workbook_period(book), result);
    return wy_workbook_report(book, steps, result, error) ? g_steal_pointer(&result) : NULL;
}

static bool workbook(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_auto(GStrv) pue = NULL, load = NULL, hours = NULL;
    g_autofree char *order = NULL;
    const GOptionEntry options[] = {
        wy_number_entry(&pue_step, &pue),
        wy_number_entry(&load_step, &load),
        wy_number_entry(&hours_step, &hours),
        WY_OPTION("date-order", 0, FILENAME, &order, "Read 01/02/2024 as day-first or month-first", "ORDER"),
        WY_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        {0},
    };
    wy_workbook_steps steps = {.pue = 0.05, .load = 0.1, .hours = NAN};
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error) ||
        !wy_number_read(&pue_step, pue, &steps.pue, error) || !wy_number_read(&load_step, load, &steps.load, error) ||
        !wy_number_read(&hours_step, hours, &steps.hours, error))
        return false;
    g_autoptr(wy_result) result = evaluate(arguments.operands[0], order, steps, error);
    if (!result)
        return false;
    g_autofree char *path = g_canonicalize_filename(arguments.operands[0], NULL), *name = g_path_get_basename(path);
    wy_cli_set_provenance(result, name, argv);
    g_autofree char *out_path = arguments.out ? g_canonicalize_filename(arguments.out, NULL) : NULL;
    if (g_strcmp0(out_path, path) == 0)
        return wy_fail(error, "--out %s is the workbook's own folder; choose another for the results", arguments.out);
    g_autoptr(wy_folder) folder = wy_folder_open(arguments.out, name, arguments.force, error);
    return folder && wy_cli_finish(result, folder, &arguments, wy_terminal_workbook, error);
}

static const wy_command command = {
    80,
    "workbook",
    "DIR",
    "Work out an energy plan from CSV files or sheets, with its evidence and gaps",
    "DIR holds inventory.csv, phases.csv and scenario.csv, and may hold pue.csv, tariff.csv\n"
    "and telemetry.csv. It may also be one .xlsx file with sheets of those names.\n"
    "`wattyear init workbook` writes an example.",
    workbook};
