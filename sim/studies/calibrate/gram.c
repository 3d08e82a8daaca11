#include "sim/studies/calibrate/gram.h"

#include <float.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

#include "core/simd.h"

/* Clang 14 exports no symbol for a function with clones. */
WY_VECTORIZED static void add(gsl_matrix *sums, double weight, const double *a, const double *b)
{
    for (size_t i = 0; i < sums->size1; i++) {
        double *row = gsl_matrix_ptr(sums, i, 0), factor = weight * a[i];
        for (size_t j = 0; j < sums->size2; j++)
            row[j] += factor * b[j];
    }
}

void wy_gram_add(gsl_matrix *sums, double weight, const double *a, const double *b)
{
    add(sums, weight, a, b);
}

gsl_matrix *wy_gram_of(const wy_regression *problem)
{
    gsl_matrix *sums = gsl_matrix_calloc(problem->columns, problem->columns);
    for (size_t i = 0; i < problem->rows; i++)
        wy_gram_add(sums, 1, problem->x + i * problem->columns, problem->x + i * problem->columns);
    return sums;
}

/* GSL's own factorization aborts on a pivot that rounding has taken below zero. */
gsl_matrix *wy_gram_factor(const gsl_matrix *sums)
{
    gsl_matrix *factor = gsl_matrix_calloc(sums->size1, sums->size1);
    for (size_t i = 0; i < sums->size1; i++)
        for (size_t j = 0; j <= i; j++) {
            double whole = gsl_matrix_get(sums, i, j), rest = whole;
            for (size_t k = 0; k < j; k++)
                rest -= gsl_matrix_get(factor, i, k) * gsl_matrix_get(factor, j, k);
            gsl_matrix_set(factor, i, j,
                           i == j ? sqrt(fmax(rest, 0) + WY_RIDGE * whole + DBL_MIN)
                                  : rest / gsl_matrix_get(factor, j, j));
        }
    return factor;
}

void wy_gram_solve(const gsl_matrix *factor, double *values)
{
    gsl_vector_view view = gsl_vector_view_array(values, factor->size1);
    gsl_linalg_cholesky_svx(factor, &view.vector);
}
