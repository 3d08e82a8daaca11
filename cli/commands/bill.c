#include "cli/bill/bill.h"
#include "cli/cli.h"

enum { MOST_TARIFFS = 50 };

WY_COMMAND(command);

#define TEXT_OPTION(name, field, help, value) WY_OPTION(name, 0, FILENAME, &reading.field, help, value)

static bool bill(char **argv, GError **error)
{
    g_auto(wy_arguments) arguments = {0};
    g_auto(GStrv) paths = NULL;
    g_auto(wy_load_options) reading = {0};
    gboolean wants_lines = FALSE;
    const GOptionEntry options[] = {
        {"tariff", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, "A URDB record, or a .yaml file; repeat it to compare",
         "FILE"},
        TEXT_OPTION("timezone", timezone, "The tariff's zone; by default, the run's, or UTC", "ZONE"),
        {"lines", 0, 0, G_OPTION_ARG_NONE, &wants_lines, "Print every line of each month's statement", NULL},
        WY_ALSO_OUT_OPTION(arguments),
        WY_FORCE_OPTION(arguments),
        TEXT_OPTION("start", start, "When the first of bare values starts", "TIME"),
        TEXT_OPTION("step", step, "The length of an interval, such as 15min", "DURATION"),
        TEXT_OPTION("column", column, "The column of values, or a part of its name", "COLUMN"),
        TEXT_OPTION("unit", unit, "kW, MW or W; or kWh, MWh or Wh an interval", "UNIT"),
        TEXT_OPTION("time", time, "The column of times", "COLUMN"),
        TEXT_OPTION("load-timezone", load_timezone, "The zone of those times, if not the tariff's", "ZONE"),
        WY_DATE_ORDER_OPTION(&reading.date_order),
        TEXT_OPTION("stamps", stamps, "Whether a time marks its interval's start or end", "start|end"),
        TEXT_OPTION("fill", fill, "Estimate gaps in this way", "linear|hold|zero"),
        {0},
    };
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error))
        return false;
    if (!paths || g_strv_length(paths) > MOST_TARIFFS)
        return wy_fail(error, "a bill needs from 1 to %d tariffs; give each with --tariff FILE", MOST_TARIFFS);
    g_autoptr(wy_folder) folder = NULL;
    if (!wy_cli_open_out(&arguments, &folder, error))
        return false;

    const char *path = arguments.operands[0];
    g_autofree char *base = g_filename_display_basename(path), *name = g_strconcat("Bill for ", base, NULL);
    g_autoptr(wy_result) result = wy_result_new();
    wy_cli_set_provenance(result, name, argv);
    return wy_bill_load(path, &reading, paths, result, error) &&
           wy_cli_finish(result, folder, &arguments, wants_lines ? wy_terminal_statement : wy_terminal_bill, error);
}

static const wy_command command = {
    60,
    "bill",
    "LOAD",
    "Bill a stored run or a meter file under one tariff or several",
    "LOAD is a run's folder, a table of times and kW or kWh, or bare values with --start and --step.\n"
    "Example: wattyear bill meter.csv --tariff e20.json --tariff contract.yaml --timezone America/Los_Angeles",
    bill};
