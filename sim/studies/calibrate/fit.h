/* The values of a model's unknowns that come closest to the meter in the fitted rows. */
#pragma once

#include "sim/studies/calibrate/model.h"
#include "sim/studies/calibrate/regression.h"

typedef struct {
    const wy_model *model; /* borrowed */
    bool at_utility;
    double *values;         /* of the unknowns */
    wy_result *run;         /* the scenario run with `values` */
    double *kw;             /* that run's power at the meter, in every row */
    wy_regression problem;  /* the last that was solved; it owns x and y */
    wy_error_model *errors; /* of `problem` */
} wy_fit;

/* Fits the model to a meter at the utility, or else at the IT load. Fails if there are too few fitted rows. */
wy_fit *wy_fit_new(wy_model *model, bool at_utility, GError **error);
void wy_fit_free(wy_fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_fit, wy_fit_free)
