/* Runs that stand side by side may have done different amounts of work, and then a saving is no saving. */
#pragma once

#include "core/result.h"

/* The figures that measure work. The first three are of jobs, best first, and runs are compared by the best that they
 * all have. The last is of serving. */
enum { WY_WORK_FIGURES = 4 };
extern const char *const wy_work_figures[WY_WORK_FIGURES];

/* Starts as zeros. */
typedef struct {
    size_t runs;
    struct {
        size_t runs; /* that have the figure */
        double least, most;
        char *least_name, *most_name;
    } by_figure[WY_WORK_FIGURES];
} wy_work_range;

/* Adds a run, or the mean of some seeds, with NAN for each figure that it lacks. `name` is for the warning. */
void wy_work_range_add(wy_work_range *range, const char *name, const double figures[WY_WORK_FIGURES]);
/* The same for the mean of `count` results. */
void wy_work_range_add_runs(wy_work_range *range, const char *name, const wy_result *const *runs, size_t count);
/* Warns if the least and the most are over 0.1 % apart, and says by how much. From 1 % on, that changes the answer. */
void wy_work_range_warn(const wy_work_range *range, wy_result *result);
void wy_work_range_clear(wy_work_range *range);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_work_range, wy_work_range_clear)
