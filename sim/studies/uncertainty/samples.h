/* The figures of all the runs of a study of uncertainty, in memory and as runs.csv and summary.csv. */
#pragma once

#include "output/folder.h"
#include "sim/studies/sweep/figure_list.h"
#include "sim/studies/uncertainty/quantiles.h"

typedef struct {
    const wy_figure_list *list;
    size_t points, probes;
    double *numbers; /* of each figure in turn, at every point; NAN where a run lacks it */
} wy_run_figures;

/* P10, P50 and P90. */
enum { WY_QUANTILES = 3 };
static const int wy_percentiles[WY_QUANTILES] = {10, 50, 90};

/* Reads every run's record, and writes the draws to runs.csv in `folder`. Clear `all` also after a failure. */
bool wy_run_figures_read(const wy_run_store *store, const wy_figure_list *list, wy_folder *folder, wy_run_figures *all,
                         GError **error);
void wy_run_figures_clear(wy_run_figures *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_run_figures, wy_run_figures_clear)

/* The figure at each point, from the first probe on. */
static inline double *wy_figure_by_point(const wy_run_figures *all, const wy_listed_figure *figure)
{
    return all->numbers + figure->index * all->points;
}

/* The figure over the draws. The caller frees its `sorted`. */
wy_sample wy_figure_sample(const wy_run_figures *all, const wy_listed_figure *figure);

/* Writes summary.csv in `folder`: a row for each figure, with its quantiles. */
bool wy_run_figures_summarize(const wy_run_figures *all, wy_folder *folder, GError **error);
