#include "sim/studies/calibrate/fit.h"

#include <math.h>

enum { LEAST_SPARE_ROWS = 4, MOST_ROUNDS = 12 };

/* Solves the model as a straight line through the present values, where it gives `kw`, and where a kW more of IT adds
 * `slopes` at the meter (NULL for 1). Returns the largest change that this makes to a row's IT load. */
static double improve(wy_fit *fit, const double *kw, const double *slopes)
{
    const wy_model *model = fit->model;
    size_t count = fit->problem.columns;
    double *x = (double *)fit->problem.x, *y = (double *)fit->problem.y;
    for (size_t row = 0; row < fit->problem.rows; row++) {
        y[row] = model->meter->kw[row] - kw[row];
        for (size_t j = 0; j < count; j++) {
            x[row * count + j] = (slopes ? slopes[row] : 1) * wy_model_unknown(model, j)->kw[row];
            y[row] += x[row * count + j] * fit->values[j];
        }
    }
    g_autofree double *before = g_memdup2(fit->values, count * sizeof *before);
    wy_regression_solve(&fit->problem, fit->values);
    double most = 0;
    for (size_t row = 0; row < fit->problem.rows; row++) {
        double change = 0;
        for (size_t j = 0; j < count; j++)
            change += wy_model_unknown(model, j)->kw[row] * (fit->values[j] - before[j]);
        most = fmax(most, fabs(change));
    }
    return most;
}

static bool run_values(wy_fit *fit, wy_model *model, GError **error)
{
    wy_result_free(fit->run);
    g_free(fit->kw);
    fit->run = wy_model_run(model, fit->values, error);
    fit->kw = fit->run ? wy_model_rows(model, fit->run, fit->at_utility) : NULL;
    return fit->run;
}

/* A plant is not linear, so this is Gauss and Newton's method. The slopes are taken over a step that is long beside a
 * chiller's staging. */
static bool fit_through_facility(wy_fit *fit, wy_model *model, GError **error)
{
    double mean_kw = 0;
    for (size_t row = 0; row < fit->problem.rows; row++)
        mean_kw += model->meter->kw[row] / (double)fit->problem.rows;
    double step_kw = fmax(0.02 * mean_kw, 1e-3), change_kw = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && change_kw > 1e-4 * mean_kw; round++) {
        g_autofree double *raised = g_memdup2(fit->values, fit->problem.columns * sizeof *raised);
        raised[0] += step_kw;
        g_autoptr(wy_result) run = wy_model_run(model, raised, error);
        if (!run)
            return false;
        g_autofree double *slopes = wy_model_rows(model, run, true);
        for (size_t row = 0; row < fit->problem.rows; row++)
            slopes[row] = (slopes[row] - fit->kw[row]) / step_kw;
        change_kw = improve(fit, fit->kw, slopes);
        if (!run_values(fit, model, error))
            return false;
    }
    return true;
}

wy_fit *wy_fit_new(wy_model *model, bool at_utility, GError **error)
{
    size_t rows = model->meter->fitted, count = model->unknowns->len;
    if (count == 1)
        return wy_fail(error,
                       "no job runs in the fitted steps, from %s to %s; check the time zones of the log and the meter, "
                       "or move --fit-until",
                       wy_time_text(model->meter->axis.start_utc).text,
                       wy_time_text(wy_meter_time(model->meter, rows - 1) + model->meter->axis.step).text);
    if (rows < count + LEAST_SPARE_ROWS)
        return wy_fail(
            error,
            "%zu steps are too few to fit %zu values; give more readings, a shorter --step or a later --fit-until",
            rows, count);
    g_autoptr(wy_fit) fit = g_new(wy_fit, 1);
    *fit = (wy_fit){model, at_utility, g_new0(double, count),
                    .problem = {rows, count, g_new(double, rows *count), g_new(double, rows), model->meter->steps}};
    fit->values[0] = model->least_idle_kw;
    improve(fit, model->base_kw, NULL);
    if (!run_values(fit, model, error) || (at_utility && !fit_through_facility(fit, model, error)))
        return NULL;
    fit->errors = wy_error_model_new(&fit->problem);
    return g_steal_pointer(&fit);
}

void wy_fit_free(wy_fit *fit)
{
    if (!fit)
        return;
    g_free(fit->values);
    wy_result_free(fit->run);
    g_free(fit->kw);
    g_free((double *)fit->problem.x);
    g_free((double *)fit->problem.y);
    wy_error_model_free(fit->errors);
    g_free(fit);
}
