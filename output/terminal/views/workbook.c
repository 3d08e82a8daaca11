/* A workbook: its scenarios side by side, then its tables. */
#include <math.h>

#include "output/format.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

enum { MOST_ROWS_SHOWN = 24 };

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
        wy_screen_print(screen, WY_DIM, "%s: none, as %s.", figure->term.label, figure->text);
    }
    wy_screen_phrases(screen, WY_DIM, result, (wy_phrases){"The total cost is without {cost.omits}."});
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
    wy_screen_print(screen, WY_BOLD, "%s", line->len ? g_string_append_c(line, '.')->str : "");
}

char *wy_terminal_workbook(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_phrases(screen, WY_BOLD, result,
                      (wy_phrases){"{provenance.name}: {@period.start} to {@period.end} ({period.timezone})"});
    wy_screen_gap(screen);
    show_scenarios(screen, wy_result_frame(result, "scenarios"));
    show_absent(screen, result, wy_result_frame(result, "scenarios"));
    show_labels(screen, result);
    wy_terminal_table(screen, wy_result_frame(result, "groups"), NULL, MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "phases"),
                      (const char *[]){"phase", "asset_group", "power_basis", "hours", "mean_kw", "energy_mwh", NULL},
                      MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "sensitivity"), NULL, MOST_ROWS_SHOWN);
    wy_terminal_table(screen, wy_result_frame(result, "plan_actual"),
                      (const char *[]){"month", "asset_group", "plan_mwh", "metered_share", "matched_plan_mwh",
                                       "actual_mwh", "difference_share", NULL},
                      MOST_ROWS_SHOWN);
    for (guint i = 0; i < result->frames->len; i++) {
        const wy_frame *table = result->frames->pdata[i];
        if (g_str_has_prefix(table->term.name, "gaps."))
            wy_terminal_table(screen, table, NULL, MOST_ROWS_SHOWN);
    }
    return wy_screen_finish(screen);
}
