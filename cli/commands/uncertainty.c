#include "sim/studies/uncertainty/uncertainty.h"
#include "cli/study.h"
#include "sim/studies/uncertainty/inputs.h"

WY_COMMAND(command);

typedef struct {
    guint64 draws;
    wy_uncertainty_question question;
} own_options;

static wy_sweep_grid *make_grid(const wy_study *study, const wy_scenario *base, wy_result *notes, GError **error)
{
    g_autoptr(wy_uncertain) uncertain = wy_uncertain_read(base->tree, error);
    if (!uncertain)
        return NULL;
    wy_uncertain_warn(uncertain, base->tree, notes);
    return wy_uncertain_grid(uncertain, base->tree, ((const own_options *)study->data)->draws, error);
}

static bool check(const wy_study *study, const wy_run_store *store, GError **error)
{
    return wy_uncertainty_check(store, &((const own_options *)study->data)->question, error);
}

static wy_result *merge(const wy_study *study, const wy_run_store *store, GError **error)
{
    return wy_uncertainty_merge(store, &((const own_options *)study->data)->question, error);
}

static bool uncertainty(char **argv, GError **error)
{
    g_auto(wy_study_options) given = {0};
    g_auto(GStrv) limits = NULL;
    g_autofree char *runs = NULL;
    const GOptionEntry options[] = {
        WY_OPTION("runs", 0, FILENAME, &runs, "Draw the inputs so many times; by default, 200", "N"),
        WY_OPTION("limit", 'l', FILENAME_ARRAY, &limits,
                  "Give the chance that this holds; also with >=", "'FIGURE<=VALUE'"),
        {0},
    };
    own_options own = {WY_USUAL_DRAWS};
    if (!wy_study_parse(&command, argv, options, &given, error) ||
        !wy_figure_limits_parse(limits, own.question.limits, &own.question.limit_count, error))
        return false;
    if (runs && !g_ascii_string_to_unsigned(runs, 10, WY_LEAST_DRAWS, WY_MOST_DRAWS, &own.draws, NULL))
        return wy_fail(error, "--runs takes a number from %d to %d, got \"%s\"", WY_LEAST_DRAWS, WY_MOST_DRAWS, runs);
    if (given.shown && g_strv_length(given.shown) > WY_MOST_SHOWN)
        return wy_fail(error, "--show takes at most %d figures; " WY_POINTS_FILE " has them all", WY_MOST_SHOWN);

    g_autofree char *plan_words = wy_cli_words("--runs", (char *[]){runs, NULL}),
                    *show_words = wy_cli_words("--show", given.shown), *limit_words = wy_cli_words("--limit", limits),
                    *merge_words = g_strconcat(show_words, limit_words, NULL);
    own.question.shown = given.shown;
    own.question.words = merge_words;
    return wy_study_run(&(wy_study){&command, &given, plan_words, merge_words, 1, true, &own, make_grid, check, merge,
                                    wy_terminal_uncertainty},
                        error);
}

static const wy_command command = {
    45,
    "uncertainty",
    "[SCENARIO]",
    "Draw the inputs that `uncertain` lists, for P10, P50 and P90",
    WY_SCENARIO_HELP "P90 is the value that 90 in 100 runs stay under. Each run is kept as it ends, so the same\n"
                     "command carries on, and another --limit or --show needs no new runs.\n"
                     "Example: wattyear uncertainty site.yaml --limit 'facility.peak_kw<=150000' --out range",
    uncertainty};
