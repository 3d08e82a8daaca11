/* What a sweep consists of. Its runs are numbered from 0: all the seeds of the first point, then those of the next. */
#pragma once

#include "sim/studies/sweep/grid.h"
#include "sim/studies/workers.h"

enum { WY_MOST_SEEDS = 10000, WY_MOST_RUNS = 100000 };

typedef struct {
    wy_sweep_grid *grid;
    size_t seeds;
    int64_t *first_seeds; /* of each point */
    /* A checksum of the version, the seeds, every point's resolved scenario and every input's bytes. Paths do not
     * count, so a sweep is the same from any working directory and under any mount point. */
    char *id;
    wy_result *provenance; /* the provenance, every point's inputs, and the resolved scenario of the first */
    char **point_ids; /* the same checksum for each point that was checked; NULL in a plan that was read from a file */
} wy_plan;

/* Checks every point, or in a list every probe, as `wattyear check` would. Takes `grid`. `command` is for the
 * provenance. */
wy_plan *wy_plan_new(const wy_scenario *base, wy_sweep_grid *grid, size_t seeds, const char *command,
                     const wy_workers *workers, GError **error);
void wy_plan_free(wy_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_plan, wy_plan_free)

static inline size_t wy_plan_runs(const wy_plan *plan)
{
    return plan->grid->points * plan->seeds;
}

static inline int64_t wy_plan_seed(const wy_plan *plan, size_t run)
{
    return plan->first_seeds[run / plan->seeds] + (int64_t)(run % plan->seeds);
}

/* "jobs.utilization=0.2, seed 3". The caller frees it. */
char *wy_plan_run_name(const wy_plan *plan, size_t run);

/* Whether `result` came from the inputs that `point` had when it was checked. */
bool wy_plan_inputs_match(const wy_plan *plan, size_t point, const wy_result *result);

/* Says, for a message, how the `earlier` sweep differs from `plan`: "it has --seeds 2". The caller frees it. */
char *wy_plan_difference(const wy_plan *earlier, const wy_plan *plan);
