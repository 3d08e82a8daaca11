/* What `sweep` and `uncertainty` share: many runs in one folder, which resume, shard and go to Slurm. */
#pragma once

#include "cli/cli.h"
#include "sim/studies/sweep/folder/run_store.h"

/* The options that both have, as they were typed. */
typedef struct {
    wy_arguments arguments;
    GStrv shown, sbatch;
    char *shard, *merge, *slurm;
    gboolean keeps_series, is_dry;
} wy_study_options;

void wy_study_options_clear(wy_study_options *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_study_options, wy_study_options_clear)

/* Reads the command's `own` options, and the shared ones. */
bool wy_study_parse(const wy_command *command, char **argv, const GOptionEntry *own, wy_study_options *given,
                    GError **error);

/* What a command adds. Each function receives the study itself. */
typedef struct wy_study wy_study;
struct wy_study {
    const wy_command *command;
    const wy_study_options *given;
    const char *plan_words;  /* its options that say which runs there are, each after a space, quoted for a shell */
    const char *merge_words; /* likewise, those that only say what to make of the runs */
    size_t seeds;
    bool has_probes; /* whether its grid starts with probes, as that of `uncertainty` does */
    const void *data;
    /* The points. Warnings go to `notes`. */
    wy_sweep_grid *(*make_grid)(const wy_study *study, const wy_scenario *base, wy_result *notes, GError **error);
    /* May be NULL. Called after the first run, so that a mistyped option fails before the others are done. */
    bool (*check)(const wy_study *study, const wy_run_store *store, GError **error);
    wy_result *(*merge)(const wy_study *study, const wy_run_store *store, GError **error);
    wy_view *view;
};

/* Does what the options ask: all the runs and their tables, a shard, a merge or a submission. */
bool wy_study_run(const wy_study *study, GError **error);
