#include "output/terminal/terminal.h"

#include "output/format.h"

static void show_figure(wy_screen *screen, const wy_figure *figure)
{
    wy_screen_row(screen);
    wy_screen_left(screen, WY_PLAIN, figure->term.label);
    if (figure->kind == WY_ABSENT) {
        g_autofree char *text = g_strdup_printf("none (%s)", figure->text);
        wy_screen_left(screen, WY_DIM, text);
    } else {
        wy_screen_left(screen, WY_BOLD, figure->text ? figure->text : wy_format_figure(figure).text);
    }
}

void wy_terminal_table(wy_screen *screen, const wy_frame *frame, const char *const *columns, size_t most_rows)
{
    size_t rows = wy_frame_rows(frame);
    if (!rows)
        return;
    wy_screen_gap(screen);
    wy_screen_print(screen, WY_BOLD, "%s", frame->term.label);
    for (size_t line = 0; line <= MIN(rows, most_rows); line++) {
        wy_screen_row(screen);
        for (guint i = 0; i < frame->columns->len; i++) {
            const wy_column *column = frame->columns->pdata[i];
            if (columns && !g_strv_contains(columns, column->term.name))
                continue;
            if (!line)
                (column->texts ? wy_screen_left : wy_screen_right)(screen, WY_DIM, column->term.label);
            else if (column->texts)
                wy_screen_left(screen, WY_PLAIN, column->texts->pdata[line - 1]);
            else
                wy_screen_right(screen, WY_PLAIN,
                                wy_format_value(g_array_index(column->numbers, double, line - 1), &column->term).text);
        }
    }
    if (rows > most_rows)
        wy_screen_print(screen, WY_DIM, "%zu more rows show with --json.", rows - most_rows);
}

void wy_terminal_assumptions(wy_screen *screen, const wy_result *result)
{
    wy_screen_pair(screen, "IT boundary", WY_BOLD, wy_result_text(result, "it.boundary"));
    wy_screen_pair(screen, "Hardware", WY_BOLD, wy_result_text(result, "hardware.origin"));
    wy_screen_pair(screen, "Traces", WY_BOLD, wy_result_text(result, "traces.origin"));
    wy_screen_pair(screen, "Facility", WY_BOLD, wy_result_text(result, "facility.origin"));
    wy_screen_pair(screen, "Weather", WY_BOLD, wy_result_text(result, "weather.source"));
}

char *wy_terminal_figures(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    for (guint i = 0; i < result->figures->len; i++) {
        const wy_figure *figure = result->figures->pdata[i];
        if (!g_str_has_prefix(figure->term.name, "provenance."))
            show_figure(screen, figure);
    }
    for (guint i = 0; i < result->frames->len; i++) {
        const wy_frame *frame = result->frames->pdata[i];
        if (!frame->is_curve)
            wy_terminal_table(screen, frame, NULL, SIZE_MAX);
    }
    return wy_screen_finish(screen);
}
