/* What the runs of a sweep have between them: every figure that any of them gave, and their warnings. */
#pragma once

#include "sim/studies/sweep/folder/run_store.h"

typedef struct {
    wy_term term;
    guint index;      /* among the survey's figures */
    bool is_number;   /* in some run */
    const char *text; /* of the first run that gives one, or NULL */
    bool texts_differ;
} wy_surveyed;

typedef struct {
    GPtrArray *figures; /* of wy_surveyed, in the order in which the runs first give them */
    bool has_failures;

    GHashTable *figures_by_name; /* the rest is private */
    GStringChunk *strings;
} wy_survey;

/* Reads every record, and adds to `result` each kind of warning once, and those of wy_basis_figures on which
 * the runs agree. Fails by naming the missing runs. */
wy_survey *wy_survey_new(const wy_run_store *store, wy_result *result, GError **error);
void wy_survey_free(wy_survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_survey, wy_survey_free)

/* NULL if no run has it. */
const wy_surveyed *wy_survey_find(const wy_survey *survey, const char *name);

/* The figures of `record` in the survey's order, with absent ones for those that it lacks. The caller frees them. */
wy_figure *wy_survey_align(const wy_survey *survey, const wy_record *record);
