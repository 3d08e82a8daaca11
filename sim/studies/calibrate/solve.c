/* The estimates of regression.h: the active-set method of Lawson and Hanson (Solving Least Squares Problems, 1974,
 * chapter 23), on the normal equations. */
#include <math.h>

#include "sim/studies/calibrate/gram.h"

typedef struct {
    size_t count;
    const gsl_matrix *sums; /* X'X */
    const double *products; /* X'y */
    double *values;
    bool *is_free; /* the others are held at zero */
} active_set;

/* The least squares of the free columns alone. */
static void solve_free(const active_set *set, double *solution)
{
    g_autoptr(gsl_matrix) part = gsl_matrix_calloc(set->count, set->count);
    for (size_t i = 0; i < set->count; i++) {
        for (size_t j = 0; j < set->count; j++)
            gsl_matrix_set(part, i, j, set->is_free[i] && set->is_free[j] ? gsl_matrix_get(set->sums, i, j) : i == j);
        solution[i] = set->is_free[i] ? set->products[i] : 0;
    }
    g_autoptr(gsl_matrix) factor = wy_gram_factor(part);
    wy_gram_solve(factor, solution);
}

/* The held column along which the sum of squares falls fastest, if that is faster than `least`; else `count`. */
static size_t steepest(const active_set *set, double least)
{
    size_t best = set->count;
    for (size_t i = 0; i < set->count; i++) {
        double slope = set->products[i];
        for (size_t j = 0; j < set->count; j++)
            slope -= gsl_matrix_get(set->sums, i, j) * set->values[j];
        slope /= sqrt(gsl_matrix_get(set->sums, i, i));
        if (!set->is_free[i] && slope > least) {
            least = slope;
            best = i;
        }
    }
    return best;
}

/* Moves towards the free columns' solution, and holds the first that reaches zero. Returns whether it got there. */
static bool advance(active_set *set)
{
    g_autofree double *goal = g_new(double, set->count);
    solve_free(set, goal);
    double share = 1;
    size_t blocked = set->count;
    for (size_t i = 0; i < set->count; i++)
        if (goal[i] < 0 && set->values[i] / (set->values[i] - goal[i]) < share) {
            share = set->values[i] / (set->values[i] - goal[i]);
            blocked = i;
        }
    for (size_t i = 0; i < set->count; i++)
        set->values[i] = i == blocked ? 0 : fmax(set->values[i] + share * (goal[i] - set->values[i]), 0);
    if (blocked < set->count)
        set->is_free[blocked] = false;
    return blocked == set->count;
}

void wy_regression_solve(const wy_regression *problem, double *coefficients)
{
    size_t count = problem->columns;
    g_autoptr(gsl_matrix) sums = wy_gram_of(problem);
    g_autofree double *products = g_new0(double, count);
    double squares = 0;
    for (size_t i = 0; i < problem->rows; i++) {
        squares += problem->y[i] * problem->y[i];
        for (size_t j = 0; j < count; j++)
            products[j] += problem->x[i * count + j] * problem->y[i];
    }
    g_autofree bool *is_free = g_new0(bool, count);
    active_set set = {count, sums, products, coefficients, is_free};
    for (size_t j = 0; j < count; j++)
        coefficients[j] = 0;
    /* Rounding could make a column enter and leave for ever, so the rounds are counted. */
    for (size_t round = 0, next; round < 10 * count && (next = steepest(&set, 1e-10 * sqrt(squares))) < count;
         round++) {
        is_free[next] = true;
        while (!advance(&set))
            ;
    }
}

double wy_regression_own_share(const wy_regression *problem, size_t column, size_t *likest)
{
    g_autoptr(gsl_matrix) sums = wy_gram_of(problem);
    g_autoptr(gsl_matrix) factor = wy_gram_factor(sums);
    g_autofree double *inverse = g_new0(double, problem->columns);
    inverse[column] = 1;
    wy_gram_solve(factor, inverse);

    /* That row of the inverse is the column's regression on the others, over its unexplained sum of squares. */
    double variation = 0, most = 0;
    *likest = 0;
    for (size_t j = 1; j < problem->columns; j++) {
        double shared = gsl_matrix_get(sums, 0, j);
        double own = fmax(gsl_matrix_get(sums, j, j) - shared * shared / gsl_matrix_get(sums, 0, 0), 0);
        if (j == column) {
            variation = own;
        } else if (fabs(inverse[j]) * sqrt(own) > most) {
            most = fabs(inverse[j]) * sqrt(own);
            *likest = j;
        }
    }
    /* A column that moves by under a hundredth of its size is the constant over again. */
    if (variation > 1e-4 * gsl_matrix_get(sums, column, column))
        return fmin(1 / inverse[column] / variation, 1);
    *likest = 0;
    return 0;
}
