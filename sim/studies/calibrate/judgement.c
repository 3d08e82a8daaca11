/* How the model predicts the held-out steps, beside a flat line. */
#include <math.h>

#include "sim/scenario/calibration.h"
#include "sim/studies/calibrate/figures.h"

const wy_term wy_judgement_terms[] = {
    {"held_out.start", "", "Held out from", "The start of the first step that the fit did not see."},
    {"held_out.end", "", "Held out until", "The end of the last."},
    {"held_out.steps", "steps", "Held-out steps", "Those on which the model is judged."},
    {"held_out.meter_mwh", "MWh", "Metered energy", "In those steps."},
    {"held_out.model_mwh", "MWh", "Predicted energy", "In those steps."},
    {"held_out.meter_peak_kw", "kW", "Metered peak", "The meter's highest held-out step."},
    {"held_out.model_peak_kw", "kW", "Predicted peak", "The model's, wherever it falls."},
    {"flat.mean_kw", "kW", "Flat line", "The meter's mean in the fitted steps: a forecast that needs no model."},
    {"flat.energy_error", "1", "Energy error of the flat line", "held_out.energy_error for that forecast."},
    {"flat.peak_error", "1", "Peak error of the flat line", "held_out.peak_error for that forecast."},
    {"flat.cv_rmse", "1", "CV(RMSE) of the flat line", "held_out.cv_rmse for that forecast."},
    {"flat.beaten", "", "Beats the flat line",
     "`yes` if the model has the lower CV(RMSE) and the smaller errors; `no` if it has not the lower CV(RMSE); else "
     "`partly`."},
    {0},
};

typedef struct {
    double mean_kw, peak_kw;
} level;

static level level_of(const double *kw, size_t from, size_t to)
{
    level found = {0, -INFINITY};
    for (size_t row = from; row < to; row++) {
        found.mean_kw += kw[row] / (double)(to - from);
        found.peak_kw = fmax(found.peak_kw, kw[row]);
    }
    return found;
}

static wy_score score_of(const wy_meter *meter, const double *kw, const char *name, wy_result *result)
{
    level read = level_of(meter->kw, meter->fitted, meter->rows), predicted = level_of(kw, meter->fitted, meter->rows);
    double squares = 0;
    for (size_t row = meter->fitted; row < meter->rows; row++)
        squares += pow(kw[row] - meter->kw[row], 2) / (double)(meter->rows - meter->fitted);
    wy_score score = {predicted.mean_kw / read.mean_kw - 1, predicted.peak_kw / read.peak_kw - 1,
                      sqrt(squares) / read.mean_kw};
    wy_result_set(result, score.energy_error, "%s.energy_error", name);
    wy_result_set(result, score.peak_error, "%s.peak_error", name);
    wy_result_set(result, score.cv_rmse, "%s.cv_rmse", name);
    return score;
}

static void compare(wy_score model, wy_score flat, wy_result *result)
{
    bool follows = model.cv_rmse < flat.cv_rmse;
    bool loses_energy = fabs(model.energy_error) > fabs(flat.energy_error);
    bool loses_peak = fabs(model.peak_error) > fabs(flat.peak_error);
    wy_result_set_text(result, !follows ? "no" : loses_energy || loses_peak ? "partly" : "yes", "flat.beaten");
    if (!follows)
        wy_result_warn(
            result,
            "the model does not beat a flat line: its held-out CV(RMSE) is %.2f %% against %.2f %%, so the "
            "jobs explain nothing of this meter; check that both have the right time zone and cover the same "
            "nodes",
            100 * model.cv_rmse, 100 * flat.cv_rmse);
    if (follows && loses_energy)
        wy_result_warn(result,
                       "the model does not beat a flat line in held-out energy: it is %+.2f %% off, against %+.2f %%",
                       100 * model.energy_error, 100 * flat.energy_error);
    if (follows && loses_peak)
        wy_result_mention(result,
                          "a flat line comes closer to the held-out peak, at %+.2f %%, than the model does at %+.2f %%",
                          100 * flat.peak_error, 100 * model.peak_error);
}

wy_score wy_report_judgement(const wy_fit *fit, wy_result *result)
{
    const wy_meter *meter = fit->model->meter;
    wy_result_declare(result, wy_calibration_terms);
    wy_result_declare(result, wy_judgement_terms);
    wy_score score = score_of(meter, fit->kw, "held_out", result);
    level read = level_of(meter->kw, meter->fitted, meter->rows),
          predicted = level_of(fit->kw, meter->fitted, meter->rows);
    double hours = (double)(meter->rows - meter->fitted) * wy_hours(meter->axis.step);
    wy_result_set_text(result, wy_time_text(wy_meter_time(meter, meter->fitted)).text, "held_out.start");
    wy_result_set_text(result, wy_time_text(meter->axis.start_utc + meter->axis.length).text, "held_out.end");
    wy_result_set_count(result, (int64_t)(meter->rows - meter->fitted), "held_out.steps");
    wy_result_set(result, read.mean_kw * hours / 1000, "held_out.meter_mwh");
    wy_result_set(result, predicted.mean_kw * hours / 1000, "held_out.model_mwh");
    wy_result_set(result, read.peak_kw, "held_out.meter_peak_kw");
    wy_result_set(result, predicted.peak_kw, "held_out.model_peak_kw");

    double mean_kw = level_of(meter->kw, 0, meter->fitted).mean_kw;
    g_autofree double *flat = g_new(double, meter->rows);
    for (size_t row = 0; row < meter->rows; row++)
        flat[row] = mean_kw;
    wy_result_set(result, mean_kw, "flat.mean_kw");
    compare(score, score_of(meter, flat, "flat", result), result);
    return score;
}
