/* Sums of products of columns, and the small symmetric systems that they make. */
#pragma once

#include <glib.h>
#include <gsl/gsl_matrix.h>

#include "sim/studies/calibrate/regression.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)

/* Added to the diagonal, as a share of it, so that columns which repeat each other still give a solution. */
#define WY_RIDGE 1e-12

/* Adds weight x a x b' to the square `sums`, whose size `a` and `b` have. */
void wy_gram_add(gsl_matrix *sums, double weight, const double *a, const double *b);

/* Returns X'X. The caller frees it. */
gsl_matrix *wy_gram_of(const wy_regression *problem);

/* Returns the Cholesky factor, in the lower triangle, of the symmetric `sums` with the ridge. The caller frees it. */
gsl_matrix *wy_gram_factor(const gsl_matrix *sums);

/* Overwrites `values` with the solution of the system that has this factor. */
void wy_gram_solve(const gsl_matrix *factor, double *values);
