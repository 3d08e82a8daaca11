#include "cli/study.h"
#include "sim/studies/sweep/tables.h"

WY_COMMAND(command);

static wy_sweep_grid *make_grid(const wy_study *study, G_GNUC_UNUSED const wy_scenario *base,
                                G_GNUC_UNUSED wy_result *notes, GError **error)
{
    return wy_sweep_grid_of(study->data, error);
}

static wy_result *merge(const wy_study *study, const wy_run_store *store, GError **error)
{
    return wy_sweep_merge(store, study->given->shown, error);
}

static bool sweep(char **argv, GError **error)
{
    g_auto(wy_study_options) given = {0};
    g_auto(GStrv) varied = NULL;
    const GOptionEntry options[] = {WY_VARY_OPTION(&varied), WY_SEEDS_OPTION(given.arguments), {0}};
    if (!wy_study_parse(&command, argv, options, &given, error))
        return false;
    g_autofree char *vary_words = wy_cli_words("--vary", varied), *merge_words = wy_cli_words("--show", given.shown),
                    *seed_words = wy_cli_words("--seeds", (char *[]){given.arguments.seeds, NULL}),
                    *plan_words = g_strconcat(vary_words, seed_words, NULL);
    size_t seeds = wy_cli_count("--seeds", given.arguments.seeds, WY_MOST_SEEDS, error);
    return seeds && wy_study_run(&(wy_study){&command, &given, plan_words, merge_words, seeds, .data = varied,
                                             .make_grid = make_grid, .merge = merge, .view = wy_terminal_sweep},
                                 error);
}

static const wy_command command = {
    40,
    "sweep",
    "[SCENARIO]",
    "Run every combination of some keys' values, with several seeds",
    WY_SCENARIO_HELP "Each run is kept as it ends, so after any interruption the same command carries on.\n"
                     "Example: wattyear sweep colocation --vary jobs.utilization=0.2:0.8:0.2 --seeds 5 --out curve",
    sweep};
