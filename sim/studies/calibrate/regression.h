/* Least squares on a timed series: bounded estimates, and how sure they are when the errors are correlated in time.
 * docs/how-to/calibration.md gives the method. */
#pragma once

#include <stddef.h>

#include "core/error.h"

/* `y` against the columns of `x`, of which the first is the constant's. All is borrowed. */
typedef struct {
    size_t rows, columns; /* more rows than columns, none of which is all zeros */
    const double *x;      /* row by row */
    const double *y;
    const size_t *steps; /* the time of each row in steps; it rises, and skips the gaps */
} wy_regression;

/* Writes the coefficients, none below zero, that leave the least sum of squares. */
void wy_regression_solve(const wy_regression *problem, double *coefficients);

/* Finds the columns, after the first, of whose variation the others explain all but `least_own_share`. For such a
 * column `twins` receives the one that explains most, and for any other its own index. */
void wy_regression_twins(const wy_regression *problem, double least_own_share, size_t *twins);

/* What the residuals tell of the errors. */
typedef struct wy_error_model wy_error_model;

wy_error_model *wy_error_model_new(const wy_regression *problem);
void wy_error_model_free(wy_error_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_error_model, wy_error_model_free)

/* Half the width of the 95 % interval of the sum of weight x coefficient, with a weight for each column. It is
 * INFINITY if the rows do not determine that sum. */
double wy_error_model_margin(const wy_error_model *model, const double *weights);
