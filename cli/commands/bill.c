#include <string.h>

#include "cli/bill/load.h"
#include "cli/bill/terminal.h"
#include "cli/cli.h"
#include "facility/accounts/tariff/figures.h"
#include "output/store.h"
#include "sim/scenario/accounts/tariff_file.h"
#include "sim/scenario/site.h"

enum { MOST_TARIFFS = 50 };

WY_COMMAND(command);

/* The file's name as a part of a figure's name, and unlike those in `taken`. */
static char *key_of(const char *path, const char *const *taken)
{
    g_autofree char *stem = g_path_get_basename(path);
    char *extension = strrchr(stem, '.');
    if (extension && extension > stem)
        *extension = '\0';
    g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-", '_');
    char *key = g_strdup(stem);
    for (int number = 2; g_strv_contains(taken, key); number++) {
        g_free(key);
        key = g_strdup_printf("%s-%d", stem, number);
    }
    return key;
}

static bool add_bills(const wy_bill_input *load, char **paths, wy_result *result, GError **error)
{
    size_t count = g_strv_length(paths);
    g_autoptr(GPtrArray) tariffs = g_ptr_array_new_with_free_func((GDestroyNotify)wy_tariff_free);
    g_autoptr(GPtrArray) bills = g_ptr_array_new_with_free_func((GDestroyNotify)wy_bill_free);
    g_auto(GStrv) keys = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        wy_tariff *tariff = wy_tariff_load(paths[i], &load->draw.period, result, error);
        if (!tariff)
            return false;
        g_ptr_array_add(tariffs, tariff);
        const wy_tariff *first = tariffs->pdata[0];
        if (!g_str_equal(tariff->currency, first->currency))
            return wy_fail(error, "%s is in %s and %s in %s, so they cannot be compared; bill them one at a time",
                           paths[0], first->currency, paths[i], tariff->currency);
        if (!load->has_zone && (wy_charges_are_timed(tariff->energy) || wy_charges_are_timed(tariff->demand)))
            wy_result_warn(result, "the hours of the tariff are taken to be in UTC; give its zone with --timezone");
        keys[i] = key_of(paths[i], (const char *const *)keys);
        g_ptr_array_add(bills, wy_bill_new(tariff, &load->draw));
    }
    if (count == 1)
        wy_report_bill(bills->pdata[0], result);
    else
        wy_report_bills((const wy_bill *const *)bills->pdata, (const char *const *)keys, count, result);
    return true;
}

static wy_result *start_result(char **argv, const char *path)
{
    wy_result *result = wy_result_new();
    g_autoptr(GString) words = g_string_new("wattyear");
    for (; *argv; argv++)
        wy_append_word(words, *argv);
    g_autofree char *base = g_filename_display_basename(path), *name = g_strconcat("Bill for ", base, NULL);
    wy_result_declare(result, wy_site_terms);
    wy_result_set_text(result, name, "provenance.name");
    wy_result_set_text(result, words->str, "provenance.command");
    return result;
}

#define TEXT_OPTION(name, field, help, value) \
    { \
        name, 0, 0, G_OPTION_ARG_FILENAME, &reading.field, help, value \
    }

static bool bill(char **argv, GError **error)
{
    g_auto(GStrv) paths = NULL;
    g_auto(wy_load_options) reading = {0};
    g_autofree char *out = NULL;
    gboolean force = FALSE, wants_lines = FALSE;
    const GOptionEntry options[] = {
        {"tariff", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, "A URDB record, or a .yaml file; repeat it to compare",
         "FILE"},
        TEXT_OPTION("timezone", timezone, "The tariff's zone; by default, the run's, or UTC", "ZONE"),
        {"lines", 0, 0, G_OPTION_ARG_NONE, &wants_lines, "Print every line of each month's statement", NULL},
        WY_ALSO_OUT_OPTION(&out),
        WY_FORCE_OPTION(&force),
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
    g_auto(wy_arguments) arguments = {0};
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error))
        return false;
    if (!paths || g_strv_length(paths) > MOST_TARIFFS)
        return wy_fail(error, "a bill needs from 1 to %d tariffs; give each with --tariff FILE", MOST_TARIFFS);
    g_autoptr(wy_folder) folder = out ? wy_folder_open(out, NULL, force, error) : NULL;
    if (out && !folder)
        return false;

    g_autoptr(wy_result) result = start_result(argv, arguments.operands[0]);
    g_auto(wy_bill_input) load = {0};
    if (!wy_bill_input_read(&load, arguments.operands[0], &reading, result, error) ||
        !add_bills(&load, paths, result, error) ||
        (folder && !(wy_result_store(result, folder, error) && wy_folder_commit(folder, error))))
        return false;
    wy_cli_show(result, arguments.json, wants_lines ? wy_terminal_statement : wy_terminal_bill);
    if (out && !arguments.json)
        wy_cli_tell(false, "\nFiles in %s: " WY_REPORT_FILE ", " WY_SUMMARY_FILE ", " WY_RESULT_FILE, out);
    return true;
}

static const wy_command command = {
    60,
    "bill",
    "LOAD",
    "Bill a stored run or a meter file under one tariff or several",
    "LOAD is a run's folder, a table of times and kW or kWh, or bare values with --start and --step.\n"
    "Example: wattyear bill meter.csv --tariff e20.json --tariff contract.yaml --timezone America/Los_Angeles",
    bill};
