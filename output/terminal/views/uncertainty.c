/* The range of a scenario's figures at a terminal. */
#include "core/result_parts.h"
#include "output/format.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

/* Longer values, such as paths, are left to the report. */
enum { LONGEST_RANGE = 20 };

static const wy_figure *beside(const wy_result *result, const char *prefix, const char *figure)
{
    g_autofree char *name = g_strjoin(".", prefix, figure, NULL);
    return wy_result_figure(result, name);
}

static void show_quantiles(wy_screen *screen, const wy_result *result, const char *const *figures)
{
    static const char *const columns[][2] = {{"P10", "p10"}, {"P50", "p50"}, {"P90", "p90"}};
    for (int part = 0; part < 2; part++) {
        wy_screen_row(screen);
        wy_screen_left(screen, WY_DIM, part ? "Sampling error (95 %), +-" : "");
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            wy_screen_right(screen, WY_DIM, columns[i][0]);
        for (const char *const *figure = figures; *figure; figure++) {
            wy_screen_row(screen);
            wy_screen_left(screen, WY_PLAIN, *figure);
            for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
                g_autofree char *prefix = g_strconcat(part ? "sampling_error." : "", columns[i][1], NULL);
                wy_screen_right(screen, part ? WY_PLAIN : WY_BOLD,
                                wy_format_figure(beside(result, prefix, *figure)).text);
            }
        }
        wy_screen_gap(screen);
    }
}

static void show_chance(wy_screen *screen, const wy_result *result)
{
    const wy_frame *limits = wy_result_frame(result, "chances");
    wy_screen_phrases(screen, WY_BOLD, result,
                      (wy_phrases){"{%chance} of the runs keep every limit ({%uncertainty.chance_low} to "
                                   "{%uncertainty.chance_high} with sampling error)"});
    for (size_t row = 0; row < wy_frame_rows(limits); row++)
        wy_screen_pair(screen, wy_frame_text(limits, "limit", row), WY_PLAIN,
                       wy_format_percent(wy_frame_number(limits, "share_kept", row)).text);
}

static void show_drivers(wy_screen *screen, const wy_result *result, const char *figure)
{
    const wy_frame *drivers = wy_result_frame(result, "drivers");
    const wy_figure *central = beside(result, "central", figure);
    wy_screen_print(screen, WY_BOLD, "What moves %s, from %s at the centre", figure, wy_format_figure(central).text);
    for (size_t row = 0; row < wy_frame_rows(drivers); row++) {
        if (!g_str_equal(wy_frame_text(drivers, "figure", row), figure))
            continue;
        g_autofree char *range =
            g_strdup_printf("%s to %s", wy_frame_text(drivers, "low", row), wy_frame_text(drivers, "high", row));
        wy_screen_row(screen);
        wy_screen_left(screen, WY_PLAIN, wy_frame_text(drivers, "key", row));
        wy_screen_left(screen, WY_DIM, strlen(range) <= LONGEST_RANGE ? range : "");
        wy_screen_right(screen, WY_PLAIN,
                        wy_format_value(wy_frame_number(drivers, "at_low", row), &central->term).text);
        wy_screen_right(screen, WY_PLAIN,
                        wy_format_value(wy_frame_number(drivers, "at_high", row), &central->term).text);
    }
}

char *wy_terminal_uncertainty(const wy_result *result, bool styled)
{
    g_auto(GStrv) figures = g_strsplit(wy_result_text(result, "uncertainty.shown"), " ", -1);
    size_t inputs = wy_frame_rows(wy_result_frame(result, "ranges"));
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s, %s runs with %zu uncertain input%s", wy_result_title(result),
                    wy_format_number(wy_result_number(result, "uncertainty.runs")).text, inputs, inputs > 1 ? "s" : "");
    wy_screen_gap(screen);
    show_chance(screen, result);
    wy_screen_gap(screen);
    if (*figures) {
        show_quantiles(screen, result, (const char *const *)figures);
        show_drivers(screen, result, *figures);
        wy_screen_gap(screen);
    }
    wy_screen_print(screen, WY_PLAIN, "%s", wy_result_text(result, "uncertainty.meaning"));
    wy_screen_gap(screen);
    wy_terminal_assumptions(screen, result);
    return wy_screen_finish(screen);
}
