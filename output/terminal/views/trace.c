/* The figures of a trace, with a plot of its power. */
#include <string.h>

#include "output/format.h"
#include "output/terminal/terminal.h"

enum { PLOT_ROWS = 8, AXIS_WIDTH = 11 };

/* Plain ASCII, which every terminal and log file shows. */
static void append_plot(GString *text, const wy_result *result)
{
    const wy_frame *shape = wy_result_frame(result, "shape");
    const GArray *means_w = wy_frame_column(shape, "mean_w")->numbers,
                 *peaks_w = wy_frame_column(shape, "max_w")->numbers;
    const wy_figure *peak = wy_result_figure(result, "peak_w");
    g_string_append(text, "\nPower over time (# mean, : peak)\n");
    for (int row = PLOT_ROWS - 1; row >= 0; row--) {
        double level_w = (row + 0.5) / PLOT_ROWS * peak->number;
        g_string_append_printf(text, "%*s |", AXIS_WIDTH, row == PLOT_ROWS - 1 ? wy_format_figure(peak).text : "");
        for (guint bin = 0; bin < means_w->len; bin++) {
            char above_mean = g_array_index(peaks_w, double, bin) > level_w ? ':' : ' ';
            g_string_append_c(text, g_array_index(means_w, double, bin) > level_w ? '#' : above_mean);
        }
        g_string_append_c(g_string_truncate(text, strlen(g_strchomp(text->str))), '\n');
    }
    g_autofree char *axis = g_strnfill(means_w->len, '-');
    g_string_append_printf(text, "%*s +%s\n%*s  0%*s\n", AXIS_WIDTH, "0 W", axis, AXIS_WIDTH, "", (int)means_w->len - 1,
                           wy_format_figure(wy_result_figure(result, "duration_s")).text);
}

char *wy_terminal_trace(const wy_result *result, bool styled)
{
    g_autofree char *figures = wy_terminal_figures(result, styled);
    GString *text = g_string_new(figures);
    append_plot(text, result);
    return g_string_free(text, FALSE);
}
