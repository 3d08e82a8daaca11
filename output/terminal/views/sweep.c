/* A sweep at a terminal. A few points stand side by side, as in a paper's table, and many stand one under another. */
#include <math.h>

#include "core/result_parts.h"
#include "output/decimal.h"
#include "output/folder/file_names.h"
#include "output/format.h"
#include "output/terminal/terminal.h"

enum { MOST_ROWS = 60, FEWEST_BARS = 3, MOST_BARS = 20, LONGEST_BAR = 36 };

static void put_key(wy_screen *screen, const wy_column *column, size_t row)
{
    char number[WY_DECIMAL_SIZE] = "";
    if (column->numbers)
        *wy_decimal(number, g_array_index(column->numbers, double, row)) = '\0';
    wy_screen_right(screen, WY_BOLD, column->texts ? column->texts->pdata[row] : number);
}

static const wy_column *statistic(const wy_frame *table, const char *figure, const char *suffix)
{
    g_autofree char *name = g_strconcat(figure, suffix, NULL);
    return wy_frame_column(table, name);
}

/* A figure's name says its unit, but for a share, which is in per cent. */
static void put_name(wy_screen *screen, const wy_frame *table, const char *figure, bool is_heading)
{
    g_autofree char *text =
        g_strconcat(figure, wy_term_is_share(&statistic(table, figure, ".mean")->term) ? " %" : "", NULL);
    (is_heading ? wy_screen_right : wy_screen_left)(screen, is_heading ? WY_DIM : WY_PLAIN, text);
}

/* The mean ends at the first digit of its interval, or else after four digits, or as a share one decimal. */
static void put_estimate(wy_screen *screen, const wy_frame *table, const char *figure, size_t row)
{
    const wy_column *means = statistic(table, figure, ".mean");
    double factor = wy_term_is_share(&means->term) ? 100 : 1,
           mean = factor * g_array_index(means->numbers, double, row);
    double half_width = factor * g_array_index(statistic(table, figure, ".ci95")->numbers, double, row);
    double places = fmin(factor > 1 && mean >= 1 ? 1 : 3 - floor(log10(fabs(mean))), -floor(log10(half_width)));
    double per_digit = pow(10, CLAMP(places, 0, 12));
    g_autofree char *text =
        g_strconcat(wy_format_number(round(mean * per_digit) / per_digit).text, half_width > 0 ? " +-" : NULL,
                    wy_format_number(ceil(half_width * per_digit) / per_digit).text, NULL);
    wy_screen_right(screen, WY_PLAIN, text);
}

static void show_side_by_side(wy_screen *screen, const wy_frame *table, char **keys, char **figures)
{
    for (; *keys; keys++) {
        wy_screen_row(screen);
        wy_screen_left(screen, WY_BOLD, *keys);
        for (size_t row = 0; row < wy_frame_rows(table); row++)
            put_key(screen, wy_frame_column(table, *keys), row);
    }
    for (; *figures; figures++) {
        wy_screen_row(screen);
        put_name(screen, table, *figures, false);
        for (size_t row = 0; row < wy_frame_rows(table); row++)
            put_estimate(screen, table, *figures, row);
    }
}

static void show_one_under_another(wy_screen *screen, const wy_frame *table, char **keys, char **figures)
{
    wy_screen_repeat(screen, g_strv_length(keys));
    wy_screen_row(screen);
    for (char **key = keys; *key; key++)
        wy_screen_right(screen, WY_DIM, *key);
    for (char **figure = figures; *figure; figure++)
        put_name(screen, table, *figure, true);
    for (size_t row = 0; row < MIN(wy_frame_rows(table), MOST_ROWS); row++) {
        wy_screen_row(screen);
        for (char **key = keys; *key; key++)
            put_key(screen, wy_frame_column(table, *key), row);
        for (char **figure = figures; *figure; figure++)
            put_estimate(screen, table, *figure, row);
    }
    if (wy_frame_rows(table) > MOST_ROWS)
        wy_screen_print(screen, WY_DIM, "The other points are in " WY_POINTS_FILE ".");
}

/* The first line of the leading curve, as bars from zero. */
static void show_curve(wy_screen *screen, const wy_result *result)
{
    const char *key = wy_result_text(result, "sweep.lead_key");
    g_autofree char *name = g_strconcat("against.", key, NULL);
    const wy_frame *curve = wy_result_frame(result, name);
    const wy_column *means = curve ? statistic(curve, wy_result_text(result, "sweep.lead"), ".mean") : NULL;
    size_t rows = 0;
    double most = 0;
    for (; means && rows < means->numbers->len &&
           g_str_equal(wy_frame_text(curve, "line", rows), wy_frame_text(curve, "line", 0));
         rows++)
        most = fmax(most, fabs(g_array_index(means->numbers, double, rows)));
    if (rows < FEWEST_BARS)
        return;
    const char *line = wy_frame_text(curve, "line", 0);
    wy_screen_print(screen, WY_BOLD, "%s against %s%s%s", means->term.label, key, *line ? ", at " : "", line);
    for (size_t bar = 0, bars = MIN(rows, MOST_BARS); bar < bars; bar++) {
        size_t row = bar * (rows - 1) / (bars - 1);
        double mean = g_array_index(means->numbers, double, row);
        g_autofree char *marks = g_strnfill((size_t)fmax(round(LONGEST_BAR * fabs(mean) / most), 0), '#');
        wy_screen_row(screen);
        put_key(screen, wy_frame_column(curve, key), row);
        wy_screen_right(screen, WY_PLAIN, wy_format_value(mean, &means->term).text);
        wy_screen_left(screen, WY_DIM, marks);
    }
    wy_screen_gap(screen);
}

char *wy_terminal_sweep(const wy_result *result, bool styled)
{
    const wy_frame *table = wy_result_frame(result, "points");
    g_auto(GStrv) keys = g_strsplit(wy_result_text(result, "sweep.keys"), " ", -1);
    g_auto(GStrv) figures = g_strsplit(wy_result_text(result, "sweep.shown"), " ", -1);
    double points = wy_result_number(result, "sweep.points"), seeds = wy_result_number(result, "sweep.seeds");
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s, %s point%s x %s seed%s", wy_result_title(result),
                    wy_format_number(points).text, points > 1 ? "s" : "", wy_format_number(seeds).text,
                    seeds > 1 ? "s" : "");
    wy_screen_print(screen, WY_DIM, "%s", seeds > 1 ? "Means over the seeds, +- their 95 % confidence intervals" : "");
    wy_screen_gap(screen);
    show_curve(screen, result);
    if (points <= WY_FEW_POINTS)
        show_side_by_side(screen, table, keys, figures);
    else
        show_one_under_another(screen, table, keys, figures);
    wy_screen_gap(screen);
    wy_terminal_assumptions(screen, result);
    return wy_screen_finish(screen);
}
