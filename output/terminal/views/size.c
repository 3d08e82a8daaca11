/* The answer of a search at a terminal. */
#include <math.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "output/terminal/terminal.h"

/* With more digits than elsewhere, as the two sides of an answer are close. */
static void put_number(wy_screen *screen, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "-";
    wy_screen_right(screen, WY_PLAIN, isnan(value) ? text : g_ascii_formatd(text, sizeof text, "%.7g", value));
}

static void show_limits(wy_screen *screen, const wy_result *result)
{
    const wy_frame *limits = wy_result_frame(result, "limits");
    const char *values[] = {"value", "size.next_value"}, *sides[] = {"at_value", "at_next"};
    size_t side_count = wy_result_text(result, "size.binding_limit") ? 2 : 1;
    wy_screen_row(screen);
    wy_screen_left(screen, WY_DIM, "Limit");
    wy_screen_left(screen, WY_DIM, "Boundary");
    for (size_t side = 0; side < side_count; side++) {
        g_autofree char *heading = g_strdup_printf("At %.15g", wy_result_number(result, values[side]));
        wy_screen_right(screen, WY_DIM, heading);
    }
    for (size_t row = 0; row < wy_frame_rows(limits); row++) {
        const char *limit = wy_frame_text(limits, "limit", row);
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, limit);
        wy_screen_left(screen, WY_PLAIN, wy_frame_text(limits, "boundary", row));
        for (size_t side = 0; side < side_count; side++)
            put_number(screen, wy_frame_number(limits, sides[side], row));
        wy_screen_left(screen, WY_BOLD, g_strcmp0(limit, wy_result_text(result, "size.binding_limit")) ? "" : "binds");
    }
}

static void show_changes(wy_screen *screen, const wy_frame *changes)
{
    static const char *const columns[] = {"as_given", "at_value", "difference"};
    wy_screen_row(screen);
    wy_screen_left(screen, WY_DIM, "");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        wy_screen_right(screen, WY_DIM, wy_frame_column(changes, columns[i])->term.label);
    for (size_t row = 0; row < wy_frame_rows(changes); row++) {
        const wy_term term = {wy_frame_text(changes, "figure", row), wy_frame_text(changes, "unit", row)};
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, wy_frame_text(changes, "label", row));
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
            double number = wy_frame_number(changes, columns[i], row);
            bool is_change = i + 1 == G_N_ELEMENTS(columns);
            g_autofree char *text =
                g_strconcat(is_change && number > 0 ? "+" : "", wy_format_value(number, &term).text, NULL);
            wy_screen_right(screen, is_change ? WY_BOLD : WY_PLAIN, text);
        }
    }
}

static void show_answer(wy_screen *screen, const wy_result *result)
{
    show_limits(screen, result);
    wy_screen_gap(screen);
    if (wy_result_frame(result, "changes"))
        show_changes(screen, wy_result_frame(result, "changes"));
    wy_screen_gap(screen);
    wy_screen_print(screen, WY_DIM, "At the answer");
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        if (g_str_has_prefix(figure->term.name, "at_value."))
            wy_screen_pair(screen, figure->term.label, WY_BOLD,
                           figure->text ? figure->text : wy_format_figure(figure).text);
    }
    const char *demand = wy_result_text(result, "size.demand");
    wy_terminal_assumptions(screen, result);
    if (demand)
        wy_screen_pair(screen, "Jobs", WY_BOLD,
                       g_str_equal(demand, "grow") ? "grow with the fleet" : "the same for every value");
}

static void show_trials(wy_screen *screen, const wy_frame *trials)
{
    wy_screen_row(screen);
    for (guint i = 0; i < trials->columns->len; i++) {
        const wy_term *term = trials->columns->pdata[i];
        wy_screen_right(screen, WY_DIM, i ? term->name : term->label);
    }
    for (size_t row = 0; row < wy_frame_rows(trials); row++) {
        wy_screen_row(screen);
        for (guint i = 0; i < trials->columns->len; i++) {
            const wy_column *column = trials->columns->pdata[i];
            if (column->texts)
                wy_screen_right(screen, WY_PLAIN, column->texts->pdata[row]);
            else
                put_number(screen, g_array_index(column->numbers, double, row));
        }
    }
}

static void show_options(wy_screen *screen, const wy_result *result)
{
    const wy_frame *options = wy_result_frame(result, "options");
    if (!options)
        return;
    wy_screen_row(screen);
    wy_screen_left(screen, WY_DIM, "");
    wy_screen_right(screen, WY_DIM, wy_result_text(result, "size.key"));
    wy_screen_right(screen, WY_DIM, wy_result_text(result, "best.figure"));
    for (size_t row = 0; row < wy_frame_rows(options); row++) {
        wy_style style = g_str_equal(wy_frame_text(options, "is_best", row), "yes") ? WY_BOLD : WY_PLAIN;
        wy_screen_row(screen);
        wy_screen_left(screen, style, wy_frame_text(options, "setting", row));
        put_number(screen, wy_frame_number(options, "value", row));
        put_number(screen, wy_frame_number(options, "figure", row));
    }
    wy_screen_gap(screen);
}

static void show_what_binds(wy_screen *screen, const wy_result *result)
{
    const char *limit = wy_result_text(result, "size.binding_limit");
    if (limit)
        wy_screen_print(screen, WY_PLAIN, "%s binds: it fails at %.15g.", limit,
                        wy_result_number(result, "size.next_value"));
    else if (wy_result_text(result, "size.setting"))
        wy_screen_print(screen, WY_PLAIN, "No limit binds.");
}

char *wy_terminal_size(const wy_result *result, bool styled)
{
    const char *setting = wy_result_text(result, "size.setting"), *best = wy_result_text(result, "best.setting");
    double seeds = wy_result_number(result, "size.seeds");
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s", best ? best : "");
    wy_screen_print(screen, WY_BOLD, "%s", setting ? setting : "There is no answer.");
    show_what_binds(screen, result);
    wy_screen_gap(screen);
    wy_screen_print(screen, WY_PLAIN, "%s: the %s %s at which every limit holds on %.0f seed%s.",
                    wy_result_title(result),
                    g_str_equal(wy_result_text(result, "size.goal"), "max") ? "highest" : "lowest",
                    wy_result_text(result, "size.key"), seeds, seeds > 1 ? "s" : "");
    if (best)
        wy_screen_print(screen, WY_PLAIN, "Of the settings below, it has the %s %s.",
                        g_str_equal(wy_result_text(result, "best.goal"), "max") ? "most" : "least",
                        wy_result_text(result, "best.figure"));
    wy_screen_gap(screen);
    show_options(screen, result);
    if (setting)
        show_answer(screen, result);
    else
        show_trials(screen, wy_result_frame(result, "trials"));
    return wy_screen_finish(screen);
}
