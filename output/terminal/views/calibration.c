/* A calibration at a terminal. */
#include "core/result_parts.h"
#include "output/terminal/phrases.h"
#include "output/terminal/terminal.h"

static const wy_topic spans[] = {
    {"Fitted", {"{@fit.start} to {@fit.end}", "{#fit.steps} steps of {fit.step}"}},
    {"Held out", {"{@held_out.start} to {@held_out.end}", "{#held_out.steps} steps"}},
    {"Left out", {"{+fit.missing_steps} steps in gaps of the meter"}},
    {"Nodes busy", {"{%fit.least_busy_share} to {%fit.most_busy_share} in the fitted steps"}},
};

/* A label, the value and the ends of its interval. `*` is the class. */
static wy_phrases constant = {"Constant", "{fit.constant_kw}", "{fit.constant_low_kw}", "{fit.constant_high_kw}"};
static wy_phrases values[] = {
    {"busy_w", "{fit.by_class.*.busy_w}", "{fit.by_class.*.busy_low_w}", "{fit.by_class.*.busy_high_w}"},
    {"allocated_w", "{fit.by_class.*.allocated_w}", "{fit.by_class.*.allocated_low_w}",
     "{fit.by_class.*.allocated_high_w}"},
    {"scale", "{fit.by_class.*.scale}", "{fit.by_class.*.scale_low}", "{fit.by_class.*.scale_high}"},
};

static wy_phrases scores[] = {
    {"Energy", "{held_out.meter_mwh}", "{/held_out.energy_error}", "{/flat.energy_error}"},
    {"Peak", "{held_out.meter_peak_kw}", "{/held_out.peak_error}", "{/flat.peak_error}"},
    {"CV(RMSE)", "", "{%held_out.cv_rmse}", "{%flat.cv_rmse}"},
};

static void show_row(wy_screen *screen, const wy_result *result, const char *label, wy_phrases cells, const char *name,
                     wy_style style)
{
    wy_screen_row(screen);
    wy_screen_left(screen, style, label);
    for (size_t i = 1; i < 4; i++) {
        g_autofree char *text = wy_phrase_fill(result, cells[i], name);
        wy_screen_right(screen, style, *text || !*cells[i] ? text : "unknown");
    }
}

static void show_values(wy_screen *screen, const wy_result *result)
{
    show_row(screen, result, "", (wy_phrases){"", "Fitted", "95 % from", "to"}, NULL, WY_DIM);
    show_row(screen, result, constant[0], constant, NULL, WY_PLAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *suffix = g_strconcat(".", values[i][0], NULL);
        g_auto(GStrv) classes = wy_names_between(result, "fit.by_class.", suffix);
        for (char **class = classes; *class; class ++) {
            g_autofree char *label = g_strdup_printf("%s of %s", values[i][0], *class);
            show_row(screen, result, label, values[i], *class, WY_PLAIN);
        }
    }
}

char *wy_terminal_calibration(const wy_result *result, bool styled)
{
    wy_screen *screen = wy_screen_new(styled);
    wy_screen_print(screen, WY_BOLD, "%s, fitted to %s meter", wy_result_title(result),
                    g_strcmp0(wy_result_text(result, "fit.meter_at"), "it") ? "the utility's" : "its IT");
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++)
        wy_screen_topic(screen, spans[i].label, result, spans[i].parts);
    wy_screen_gap(screen);
    show_values(screen, result);
    wy_screen_gap(screen);
    show_row(screen, result, "Held out", (wy_phrases){"", "Meter", "Model's error", "Flat line's"}, NULL, WY_DIM);
    for (size_t i = 0; i < G_N_ELEMENTS(scores); i++)
        show_row(screen, result, scores[i][0], scores[i], NULL, WY_PLAIN);
    wy_screen_gap(screen);
    const char *beaten = wy_result_text(result, "flat.beaten");
    wy_screen_print(
        screen, WY_BOLD, "%s",
        !g_strcmp0(beaten, "yes") ? "The model beats a flat line on all three."
        : !g_strcmp0(beaten, "no")
            ? "The model does not beat a flat line."
            : "The model follows the meter more closely than a flat line, but does not beat it on all three.");
    return wy_screen_finish(screen);
}
