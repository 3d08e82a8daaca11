/* A site's power at the meter's rows, as a function of the values that are fitted.
 *
 * The model knows nothing of how jobs draw power. The IT load is linear in each value, so a run with one value raised
 * gives that value's column, and the scenario that is written is the very one that was judged. */
#pragma once

#include "sim/run/run.h"
#include "sim/studies/calibrate/classes.h"
#include "sim/studies/calibrate/meter.h"

/* A value that is fitted. */
typedef struct {
    wy_job_class *class; /* NULL for the constant, which is the first */
    wy_part part;
    double *kw; /* what a unit of it adds to the IT load in each row */
} wy_unknown;

typedef struct {
    const wy_scenario *scenario; /* as it ran; borrowed, as are the next three */
    const wy_site *site;
    const wy_meter *meter;
    wy_run_options options;

    GPtrArray *classes;
    GArray *unknowns;     /* of wy_unknown */
    double *base_kw;      /* the IT load in each row with all of them at zero */
    double *busy_share;   /* of the nodes, in each row */
    double least_idle_kw; /* the lowest power in the period with no job running, by the scenario's own figures */
    bool lacks_busy_w;    /* some jobs would need a busy_w, but none of their class ran in the fitted rows */
    size_t runs, expected_runs;
} wy_model;

/* Finds the unknowns: those parts of each class that have jobs in the fitted rows. `site` is of `scenario`, but may
 * have any watts. `notes` receives warnings. */
wy_model *wy_model_new(const wy_scenario *scenario, const wy_site *site, const wy_meter *meter,
                       const wy_run_options *options, wy_result *notes, GError **error);
void wy_model_free(wy_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_model, wy_model_free)

static inline const wy_unknown *wy_model_unknown(const wy_model *model, size_t index)
{
    return &g_array_index(model->unknowns, wy_unknown, index);
}

/* The index of the unknown for that part of the class, or 0 if it is not fitted. */
size_t wy_model_find(const wy_model *model, const wy_job_class *class, wy_part part);

/* Returns the scenario with a value for each unknown. The constant's is the lowest power with no job running. */
wy_scenario *wy_model_scenario(const wy_model *model, const double *values, GError **error);

/* Runs that scenario at steps of a minute. */
wy_result *wy_model_run(wy_model *model, const double *values, GError **error);

/* Returns the power of such a run in each row: of IT, or else at the utility's meter. The caller frees it. */
double *wy_model_rows(const wy_model *model, const wy_result *run, bool at_utility);
