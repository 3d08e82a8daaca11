#include "facility/audit/workbook/workbook.h"

#include <math.h>

#include "cli/cli.h"
#include "cli/number.h"
#include "output/format.h"
#include "output/store.h"
#include "output/terminal/terminal.h"
#include "readers/table/table.h"
#include "sim/scenario/period.h"

WY_COMMAND(command);

enum { MOST_ROWS_SHOWN = 24 };

static const wy_number_option pue_step = {"pue-step", "The change in PUE to study; by default, 0.05", "STEP", -10, 10};
static const wy_number_option load_step = {
    "load-step", "The change in each group's load; by default, 10%", "STEP", -1, 1, true};
static const wy_number_option hours_step = {"hours-step", "Also study so many more hours of each phase", "H", -1e6,
                                            1e6};

/* The table of scenarios, turned so that they stand side by side. What none of them has is left for show_absent(). */
static void show_scenarios(wy_screen *screen, const wy_frame *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const wy_column *column = table->columns->pdata[i];
        bool has_any = column->texts;
        for (guint row = 0; !has_any && row < column->numbers->len; row++)
            has_any = !isnan(g_array_index(column->numbers, double, row));
        if (!has_any)
            continue;
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, column->texts ? "" : column->term.label);
        for (size_t row = 0; row < wy_frame_rows(table); row++)
            if (column->texts)
                wy_screen_right(screen, WY_DIM, column->texts->pdata[row]);
            else
                wy_screen_right(screen, WY_BOLD,
                                wy_format_value(g_array_index(column->numbers, double, row), &column->term).text);
    }
}

static void show_absent(wy_screen *screen, const wy_result *result, const wy_frame *scenarios)
{
    wy_screen_gap(screen);
    const char *last_reason = NULL;
    for (guint i = 0; i < scenarios->columns->len; i++) {
        const wy_figure *figure = wy_result_figure(result, ((const wy_term *)scenarios->columns->pdata[i])->name);
        if (!figure || figure->kind != WY_ABSENT || figure->text == last_reason)
            continue;
        last_reason = figure->text;
        g_autofree char *reason = g_strdup_printf("%s: none, as %s.", figure->term.label, figure->text);
        wy_screen_say(screen, WY_DIM, reason);
    }
    const char *omits = wy_result_text(result, "cost.omits");
    g_autofree char *line = omits ? g_strdup_printf("The total cost is without %s.", omits) : g_strdup("");
    wy_screen_say(screen, WY_DIM, line);
}

static void show_labels(wy_screen *screen, const wy_result *result)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        if (!g_pattern_match_simple("it.by_label.*.share", figure->term.name) || !(figure->number > 0))
            continue;
        g_auto(GStrv) parts = g_strsplit(figure->term.name, ".", -1);
        g_string_append_printf(line, "%s %s %s", line->len ? "," : "The known IT energy is",
                               wy_format_percent(figure->number).text, parts[2]);
    }
    wy_screen_gap(screen);
    wy_screen_say(screen, WY_BOLD, line->len ? g_string_append_c(line, '.')->str : "");
}

static char *show(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    g_autoptr(wy_zone) zone = wy_result_zone(result);
    g_autofree char *start = wy_format_field(wy_result_figure(result, "period.start"), '@', zone);
    g_autofree char *end = wy_format_field(wy_result_figure(result, "period.end"), '@', zone);
    g_autofree char *title =
        g_strdup_printf("%s: %s to %s (%s)", wy_result_text(result, "provenance.name"), start, end, wy_zone_name(zone));
    wy_screen_say(screen, WY_BOLD, title);
    wy_screen_gap(screen);
    show_scenarios(screen, wy_result_frame(result, "scenarios"));
    show_absent(screen, result, wy_result_frame(result, "scenarios"));
    show_labels(screen, result);
    wy_terminal_table(screen, wy_result_frame(result, "groups"), NULL, MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "phases"),
                      WY_NAMES("phase", "asset_group", "power_basis", "hours", "mean_kw", "energy_mwh"),
                      MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "sensitivity"), NULL, MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "plan_actual"),
                      WY_NAMES("month", "asset_group", "plan_mwh", "metered_share", "matched_plan_mwh", "actual_mwh",
                               "difference_share"),
                      MOST_ROWS_SHOWN);
    for (const char *const *kind = wy_gap_kinds; *kind; kind++) {
        g_autofree char *name = g_strconcat("gaps.", *kind, NULL);
        wy_terminal_table(screen, wy_result_frame(result, name), NULL, MOST_ROWS_SHOWN);
    }
    return wy_screen_finish(screen);
}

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
    g_auto(GStrv) pue = NULL, load = NULL, hours = NULL;
    g_autofree char *out = NULL, *order = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        wy_number_entry(&pue_step, &pue),
        wy_number_entry(&load_step, &load),
        wy_number_entry(&hours_step, &hours),
        WY_DATE_ORDER_OPTION(&order),
        WY_OUT_OPTION(&out),
        WY_FORCE_OPTION(&force),
        {0},
    };
    g_auto(wy_arguments) arguments = {0};
    wy_workbook_steps steps = {.pue = 0.05, .load = 0.1, .hours = NAN};
    if (!wy_cli_parse(&command, argv, options, 1, 1, &arguments, error) ||
        !wy_number_read(&pue_step, pue, &steps.pue, error) || !wy_number_read(&load_step, load, &steps.load, error) ||
        !wy_number_read(&hours_step, hours, &steps.hours, error))
        return false;
    g_autoptr(wy_result) result = evaluate(arguments.operands[0], order, steps, error);
    if (!result)
        return false;
    g_autofree char *path = g_canonicalize_filename(arguments.operands[0], NULL), *name = g_path_get_basename(path);
    wy_cli_note_command(result, name, argv);
    g_autofree char *out_path = out ? g_canonicalize_filename(out, NULL) : NULL;
    if (g_strcmp0(out_path, path) == 0)
        return wy_fail(error, "--out %s is the workbook's own folder; choose another for the results", out);
    g_autoptr(wy_folder) folder = wy_folder_open(out, name, force, error);
    if (!folder || !wy_result_store(result, folder, error) || !wy_folder_commit(folder, error))
        return false;
    wy_cli_show(result, arguments.json, show);
    if (!arguments.json || !out)
        wy_cli_tell(arguments.json, "\nFiles in %s: " WY_REPORT_FILE ", " WY_SUMMARY_FILE ", " WY_RESULT_FILE,
                    wy_folder_path(folder));
    return true;
}

static const wy_command command = {
    80,
    "workbook",
    "DIR",
    "Work out an energy plan from CSV files, with its evidence and gaps",
    "DIR holds inventory.csv, phases.csv and scenario.csv, and may hold pue.csv, tariff.csv\n"
    "and telemetry.csv. `wattyear init workbook` writes an example.",
    workbook};
