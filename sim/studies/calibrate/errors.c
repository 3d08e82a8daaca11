/* The intervals of regression.h.
 *
 * The errors are taken to be a part that fades with time, plus a part that is new at each step. Neither the fading nor
 * the parts' shares can be told well from a few days, so no one guess is used: each candidate on a grid gives the
 * estimates a Student's t distribution, and these are mixed by the candidates' restricted likelihoods. */
#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "sim/studies/calibrate/gram.h"

#define CONFIDENCE 0.95
#define SHORTEST_MEMORY 0.25

static const struct {
    double share, prior;
} fresh_parts[] = {{0, 0.6}, {0.3, 0.2}, {0.7, 0.2}};

typedef struct {
    double fresh_share;
    const gsl_matrix *faded; /* X'RX, for the correlations R of the fading part */
    double variance;         /* of one error */
    double weight;           /* its logarithm, until all candidates are known */
} candidate;

struct wy_error_model {
    double freedom;
    gsl_matrix *sums, *factor; /* X'X */
    GPtrArray *matrices;       /* owns each `faded` */
    GArray *candidates;
};

/* The correlation of the fading part in a row with that in the one before. `memory` is in steps. */
static double carried_over(const wy_regression *problem, size_t row, double memory)
{
    return row ? exp(-(double)(problem->steps[row] - problem->steps[row - 1]) / memory) : 0;
}

static gsl_matrix *faded_sums(const wy_regression *problem, double memory)
{
    gsl_matrix *sums = gsl_matrix_calloc(problem->columns, problem->columns);
    g_autofree double *past = g_new0(double, problem->columns);
    for (size_t i = 0; i < problem->rows; i++) {
        const double *row = problem->x + i * problem->columns;
        double kept = carried_over(problem, i, memory);
        for (size_t j = 0; j < problem->columns; j++)
            past[j] = kept * past[j] + row[j];
        /* Only quadratic forms are taken of it, so twice one triangle of R serves for both. */
        wy_gram_add(sums, 2, row, past);
        wy_gram_add(sums, -1, row, row);
    }
    return sums;
}

/* A Kalman filter turns the columns and the residuals into independent innovations, whatever the gaps. */
static candidate weigh(const wy_regression *problem, const double *residuals, double memory, double fresh_share)
{
    size_t count = problem->columns;
    g_autoptr(gsl_matrix) sums = gsl_matrix_calloc(count + 1, count + 1);
    g_autofree double *expected = g_new0(double, count + 1), *news = g_new(double, count + 1);
    double doubt = 0, log_size = 0;
    for (size_t i = 0; i < problem->rows; i++) {
        double kept = carried_over(problem, i, memory);
        doubt = kept * kept * doubt + (1 - kept * kept) * (1 - fresh_share);
        double variance = doubt + fresh_share, gain = doubt / variance;
        for (size_t j = 0; j <= count; j++) {
            news[j] = (j < count ? problem->x[i * count + j] : residuals[i]) - kept * expected[j];
            expected[j] = kept * expected[j] + gain * news[j];
        }
        wy_gram_add(sums, 1 / variance, news, news);
        log_size += log(variance);
        doubt *= 1 - gain;
    }
    g_autoptr(gsl_matrix) factor = wy_gram_factor(sums);
    for (size_t j = 0; j < count; j++)
        log_size += 2 * log(gsl_matrix_get(factor, j, j));
    double squares = pow(gsl_matrix_get(factor, count, count), 2), freedom = (double)(problem->rows - count);
    return (candidate){fresh_share, NULL, squares / freedom, -(log_size + freedom * log(squares)) / 2};
}

static double *residuals_of(const wy_regression *problem, const gsl_matrix *factor)
{
    size_t count = problem->columns;
    g_autofree double *coefficients = g_new0(double, count);
    for (size_t i = 0; i < problem->rows * count; i++)
        coefficients[i % count] += problem->x[i] * problem->y[i / count];
    wy_gram_solve(factor, coefficients);
    double *residuals = g_memdup2(problem->y, problem->rows * sizeof *residuals);
    for (size_t i = 0; i < problem->rows * count; i++)
        residuals[i / count] -= problem->x[i] * coefficients[i % count];
    return residuals;
}

static void normalize(GArray *candidates)
{
    candidate *all = (candidate *)candidates->data;
    double most = -INFINITY, sum = 0;
    for (guint i = 0; i < candidates->len; i++)
        most = fmax(most, all[i].weight);
    for (guint i = 0; i < candidates->len; i++)
        sum += all[i].weight = exp(all[i].weight - most);
    for (guint i = 0; i < candidates->len; i++)
        all[i].weight /= sum;
}

wy_error_model *wy_error_model_new(const wy_regression *problem)
{
    wy_error_model *model = g_new(wy_error_model, 1);
    *model = (wy_error_model){(double)(problem->rows - problem->columns), wy_gram_of(problem),
                              .matrices = g_ptr_array_new_with_free_func((GDestroyNotify)gsl_matrix_free),
                              .candidates = g_array_new(FALSE, FALSE, sizeof(candidate))};
    model->factor = wy_gram_factor(model->sums);
    g_autofree double *residuals = residuals_of(problem, model->factor);
    int memories = (int)(2 * log2((double)problem->rows / 2 / SHORTEST_MEMORY)) + 1;
    for (int m = 0; m < memories; m++) {
        double memory = SHORTEST_MEMORY * exp2(m / 2.0);
        gsl_matrix *faded = faded_sums(problem, memory);
        g_ptr_array_add(model->matrices, faded);
        for (size_t i = 0; i < G_N_ELEMENTS(fresh_parts); i++) {
            candidate each = weigh(problem, residuals, memory, fresh_parts[i].share);
            each.faded = faded;
            each.weight += log(fresh_parts[i].prior / fmax(memory, 1)); /* about even over the correlation */
            g_array_append_val(model->candidates, each);
        }
    }
    normalize(model->candidates);
    return model;
}

void wy_error_model_free(wy_error_model *model)
{
    if (!model)
        return;
    gsl_matrix_free(model->sums);
    gsl_matrix_free(model->factor);
    g_ptr_array_unref(model->matrices);
    g_array_unref(model->candidates);
    g_free(model);
}

static double quadratic_form(const gsl_matrix *matrix, const double *values)
{
    double sum = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        for (size_t j = 0; j < matrix->size2; j++)
            sum += values[i] * gsl_matrix_get(matrix, i, j) * values[j];
    return fmax(sum, 0);
}

static double chance_within(const wy_error_model *model, const double *deviations, double margin)
{
    double chance = 0;
    for (guint i = 0; i < model->candidates->len; i++)
        chance += g_array_index(model->candidates, candidate, i).weight *
                  (1 - 2 * gsl_cdf_tdist_Q(fmin(margin / deviations[i], 1e6), model->freedom));
    return chance;
}

double wy_error_model_margin(const wy_error_model *model, const double *weights)
{
    size_t count = model->sums->size1;
    g_autofree double *solved = g_memdup2(weights, count * sizeof *weights);
    wy_gram_solve(model->factor, solved);
    double plain = quadratic_form(model->sums, solved), from_ridge = 0, high = 0;
    for (size_t j = 0; j < count; j++)
        from_ridge += WY_RIDGE * gsl_matrix_get(model->sums, j, j) * solved[j] * solved[j];
    if (from_ridge > 1e-3 * plain)
        return INFINITY;

    g_autofree double *deviations = g_new(double, model->candidates->len);
    for (guint i = 0; i < model->candidates->len; i++) {
        const candidate *each = &g_array_index(model->candidates, candidate, i);
        double spread = each->fresh_share * plain + (1 - each->fresh_share) * quadratic_form(each->faded, solved);
        deviations[i] = fmax(sqrt(each->variance * spread), DBL_MIN);
        high = fmax(high, deviations[i] * gsl_cdf_tdist_Qinv((1 - CONFIDENCE) / 2, model->freedom));
    }
    double low = 0;
    for (int halving = 0; halving < 30; halving++)
        *(chance_within(model, deviations, (low + high) / 2) < CONFIDENCE ? &low : &high) = (low + high) / 2;
    return high;
}
