/* The range of a scenario's figures, given the ranges of its inputs. The runs are those of a sweep, in its folder. */
#pragma once

#include "sim/studies/limit.h"
#include "sim/studies/sweep/folder/run_store.h"

enum { WY_MOST_SHOWN = 64 };

/* What is asked of the runs. It can change without running them again. */
typedef struct {
    char *const *shown; /* figures, which NULL ends; or NULL for the usual ones */
    wy_figure_limit limits[WY_MOST_LIMITS];
    size_t limit_count;
    const char *words; /* the options that ask it, for the provenance */
} wy_uncertainty_question;

extern const wy_term wy_uncertainty_terms[];

/* Fails if the first run, which must have ended, shows that a figure of the question does not exist. */
bool wy_uncertainty_check(const wy_run_store *store, const wy_uncertainty_question *question, GError **error);

/* Writes runs.csv, summary.csv and the result into the store's folder, and returns that result. Fails by naming the
 * missing runs. */
wy_result *wy_uncertainty_merge(const wy_run_store *store, const wy_uncertainty_question *question, GError **error);
