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

/* The sum of squares of a column that the first does not explain. */
static double variation_of(const gsl_matrix *sums, size_t column)
{
    return fmax(
        gsl_matrix_get(sums, column, column) - pow(gsl_matrix_get(sums, 0, column), 2) / gsl_matrix_get(sums, 0, 0), 0);
}

static size_t twin_of(const gsl_matrix *sums, const gsl_matrix *factor, size_t column, double least_own_share)
{
    /* A column that moves by under a hundredth of its size is the constant over again. */
    if (variation_of(sums, column) < 1e-4 * gsl_matrix_get(sums, column, column))
        return 0;
    /* Its row of the inverse is its regression on the others, over the sum of squares that they leave. */
    g_autofree double *inverse = g_new0(double, sums->size1);
    inverse[column] = 1;
    wy_gram_solve(factor, inverse);
    if (1 / inverse[column] >= least_own_share * variation_of(sums, column))
        return column;
    size_t twin = 0;
    for (size_t j = 1; j < sums->size1; j++)
        if (j != column &&
            (!twin || pow(inverse[j], 2) * variation_of(sums, j) > pow(inverse[twin], 2) * variation_of(sums, twin)))
            twin = j;
    return twin;
}

void wy_regression_twins(const wy_regression *problem, double least_own_share, size_t *twins)
{
    g_autoptr(gsl_matrix) sums = wy_gram_of(problem);
    g_autoptr(gsl_matrix) factor = wy_gram_factor(sums);
    for (size_t j = 0; j < problem->columns; j++)
        twins[j] = j ? twin_of(sums, factor, j, least_own_share) : 0;
}
