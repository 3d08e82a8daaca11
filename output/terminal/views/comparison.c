#include "output/terminal/terminal.h"

#include <string.h>

#include "core/result_parts.h"
#include "output/format.h"

/* Enough of a checksum to tell files apart. */
enum { CHECKSUM_LETTERS = 12 };
/* Without --all, so many keys are shown, and so many inputs. */
enum { FEW_TEXTS = 8 };

static const wy_figure *of_run(const wy_result *result, guint run, const char *part, const char *name)
{
    g_autofree char *run_name = g_strdup_printf("runs.%u", run), *full = g_strjoin(".", run_name, part, name, NULL);
    return wy_result_figure(result, full);
}

static void show_heading(wy_screen *screen, const wy_frame *table, guint runs, bool has_differences)
{
    wy_screen_gap(screen);
    wy_screen_row(screen);
    wy_screen_left(screen, WY_BOLD, table->term.label);
    for (guint run = 1; run <= runs; run++) {
        g_autofree char *name = g_strdup_printf("Run %u", run);
        (has_differences ? wy_screen_right : wy_screen_left)(screen, WY_DIM, name);
        if (has_differences && run > 1)
            wy_screen_right(screen, WY_DIM, "From run 1");
    }
}

static void show_texts(wy_screen *screen, const wy_frame *table, guint runs, size_t most_rows, size_t most_letters)
{
    if (wy_frame_rows(table))
        show_heading(screen, table, runs, false);
    for (size_t row = 0; row < MIN(wy_frame_rows(table), most_rows); row++) {
        wy_screen_row(screen);
        for (guint i = 0; i < table->columns->len; i++) {
            const char *text = ((const wy_column *)table->columns->pdata[i])->texts->pdata[row];
            g_autofree char *shown = i && most_letters ? g_strndup(text, most_letters) : g_strdup(text);
            wy_screen_left(screen, WY_PLAIN, *shown ? shown : "-");
        }
    }
    if (wy_frame_rows(table) > most_rows)
        wy_screen_print(screen, WY_DIM, "--all shows %zu more.", wy_frame_rows(table) - most_rows);
}

/* Without its unit, which stands with the label so that two runs fit a line. */
static char *bare_text(const wy_figure *figure, wy_shown_unit unit, char form, const wy_zone *zone)
{
    if (!figure || !wy_term_has_fixed_unit(&figure->term))
        return wy_format_field(figure, form, zone);
    wy_figure bare = *figure;
    bare.term.unit = "";
    bare.number /= unit.size;
    bare.kind = bare.kind == WY_COUNT ? WY_NUMBER : bare.kind;
    return wy_format_field(&bare, form, zone);
}

/* "Jobs submitted" and "GPU-hours" spell their units out. A symbol, such as W, may stand in any word. */
static bool needs_unit(const wy_term *term)
{
    g_autofree char *label = g_ascii_strdown(term->label, -1), *unit = g_ascii_strdown(term->unit, -1);
    return wy_term_has_fixed_unit(term) && (strlen(unit) < strlen("jobs") || !strstr(label, unit));
}

static void show_figure(wy_screen *screen, const wy_result *result, const wy_zone *zone, guint runs, const char *name)
{
    const wy_figure *first = of_run(result, 1, "value", name);
    const wy_term *term = &first->term;
    wy_shown_unit unit = wy_unit_to_show(term->unit, first->number);
    g_autofree char *label = g_strjoin(", ", term->label, needs_unit(term) ? unit.name : NULL, NULL);
    wy_screen_row(screen);
    wy_screen_left(screen, WY_PLAIN, label);
    for (guint run = 1; run <= runs; run++) {
        g_autofree char *value = bare_text(of_run(result, run, "value", name), unit, '@', zone);
        g_autofree char *difference = bare_text(of_run(result, run, "difference", name), unit, '~', zone);
        wy_screen_right(screen, WY_PLAIN, value ? value : "-");
        if (run > 1)
            wy_screen_right(screen, WY_BOLD, difference ? difference : "");
    }
}

static char *comparison(const wy_result *result, bool styled, bool shows_all)
{
    wy_screen *screen = wy_screen_new(styled);
    guint runs = 0;
    for (const wy_figure *folder; (folder = of_run(result, runs + 1, "folder", NULL));) {
        g_autofree char *name = g_strdup_printf("Run %u", ++runs);
        wy_screen_row(screen);
        wy_screen_left(screen, WY_BOLD, name);
        wy_screen_left(screen, WY_PLAIN, folder->text);
    }
    const char *boundary = wy_result_text(result, "it.boundary");
    if (boundary)
        wy_screen_print(screen, WY_PLAIN, "IT figures are at the %s boundary.", boundary);

    const wy_frame *all = wy_result_frame(result, "compared_figures"),
                   *figures = shows_all ? all : wy_result_frame(result, "leading_figures");
    g_autoptr(wy_zone) zone = wy_result_zone(result);
    wy_screen_gap(screen);
    if (wy_frame_rows(figures))
        show_heading(screen, figures, runs, true);
    else
        wy_screen_print(screen, WY_PLAIN, "Every figure is the same.");
    for (size_t row = 0; row < wy_frame_rows(figures); row++)
        show_figure(screen, result, zone, runs, wy_frame_text(figures, "figure", row));
    if (wy_frame_rows(all) > wy_frame_rows(figures))
        wy_screen_print(screen, WY_DIM, "--all shows %zu more.", wy_frame_rows(all) - wy_frame_rows(figures));

    const wy_frame *keys = wy_result_frame(result, "compared_keys"),
                   *inputs = wy_result_frame(result, "compared_inputs");
    show_texts(screen, keys, runs, shows_all ? SIZE_MAX : FEW_TEXTS, 0);
    show_texts(screen, inputs, runs, shows_all ? SIZE_MAX : FEW_TEXTS, CHECKSUM_LETTERS);
    wy_screen_gap(screen);
    if (!wy_frame_rows(keys) && !wy_frame_rows(inputs))
        wy_screen_print(screen, WY_PLAIN, "The scenarios and their inputs are the same.");
    return wy_screen_finish(screen);
}

char *wy_terminal_comparison(const wy_result *result, bool styled)
{
    return comparison(result, styled, false);
}

char *wy_terminal_whole_comparison(const wy_result *result, bool styled)
{
    return comparison(result, styled, true);
}
