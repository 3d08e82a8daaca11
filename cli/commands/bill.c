#include "sim/studies/bill/bill.h"
#include "cli/key_flags.h"

WY_COMMAND(command);

static bool bill(char **argv, GError **error)
{
    g_auto(wy_key_flags) flags = {0};
    g_auto(GStrv) paths = NULL;
    gboolean wants_lines = FALSE;
    const GOptionEntry options[] = {
        {"tariff", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, "A URDB record, or a .yaml file; repeat it to compare",
         "FILE"},
        {"lines", 0, 0, G_OPTION_ARG_NONE, &wants_lines, "Print every line of each month's statement", NULL},
        WY_ALSO_OUT_OPTION(flags.arguments),
        WY_FORCE_OPTION(flags.arguments),
        {0},
    };
    if (!wy_key_flags_parse(&command, argv, &wy_meter_flag_section, options, &flags, error))
        return false;
    g_autoptr(wy_folder) folder = NULL;
    if (!wy_cli_open_out(&flags.arguments, &folder, error))
        return false;

    g_autofree char *words = wy_cli_command_line(argv);
    g_autoptr(wy_result) result = wy_bill_load(flags.arguments.operands[0], flags.keys, paths, words, error);
    return result && wy_cli_finish(result, folder, &flags.arguments,
                                   wants_lines ? wy_terminal_statement : wy_terminal_bill, error);
}

static const wy_command command = {
    60,
    "bill",
    "LOAD",
    "Bill a stored run or a meter file under one tariff or several",
    "LOAD is a run's folder, a table of times and kW or kWh, or bare values with --start and --step.\n"
    "Example: wattyear bill meter.csv --tariff e20.json --tariff contract.yaml --timezone America/Los_Angeles",
    bill};
