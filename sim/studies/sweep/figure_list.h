/* The figures that any run of a sweep has, which become the columns of its tables. */
#pragma once

#include "output/csv.h"
#include "sim/studies/sweep/folder/run_store.h"

typedef struct {
    wy_term term;
    guint index;      /* among the list's figures */
    bool is_number;   /* in some run */
    const char *text; /* of the first run that gives one, or NULL */
    bool texts_differ;
} wy_listed_figure;

typedef struct {
    GPtrArray *figures; /* of wy_listed_figure, in the order in which the runs first give them */
    bool has_failures;

    GHashTable *figures_by_name; /* the rest is private */
    GStringChunk *strings;
} wy_figure_list;

/* Reads every run's record. It also adds to `result` each kind of warning once, and those of wy_assumption_figures on
 * which all runs agree. If runs are missing it fails, and names them. */
wy_figure_list *wy_figure_list_new(const wy_run_store *store, wy_result *result, GError **error);
void wy_figure_list_free(wy_figure_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_figure_list, wy_figure_list_free)

/* Returns the figure of that name, or NULL if no run has it. */
const wy_listed_figure *wy_figure_list_find(const wy_figure_list *list, const char *name);

/* The figures of `record` in the list's order, with absent ones for those that it lacks. The caller frees them. */
wy_figure *wy_figure_list_align(const wy_figure_list *list, const wy_record *record);

/* If some run has the figure as a number, adds it to `chosen` unless it is there, and returns true. */
bool wy_figure_list_choose(const wy_figure_list *list, const char *name, GPtrArray *chosen);
/* The same for each figure whose name fits `pattern`, in which * stands for any text. */
void wy_figure_list_choose_like(const wy_figure_list *list, const char *pattern, GPtrArray *chosen);

/* Ends a row of runs.csv with the aligned `figures`, and with `failure` if any run has failed. */
void wy_figure_list_end_row(const wy_figure_list *list, const wy_figure *figures, const char *failure, wy_csv *csv);
