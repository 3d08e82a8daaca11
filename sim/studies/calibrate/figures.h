/* The result of a calibration: the fitted values, how well they predict, and what to doubt. */
#pragma once

#include "sim/studies/calibrate/fit.h"

extern const wy_term wy_fit_terms[], wy_judgement_terms[], wy_residual_terms[];

/* How a prediction does in some rows. The errors are prediction / meter - 1. */
typedef struct {
    double energy_error, peak_error, cv_rmse;
} wy_score;

/* Sets `held_out.*` and `flat.*`, and warns where the flat line does better. Returns the model's score. */
wy_score wy_report_judgement(const wy_fit *fit, wy_result *result);

/* Sets `fit.*`, and warns of values that the readings do not settle. */
void wy_report_fit(const wy_fit *fit, wy_result *result);

/* Adds the series of meter and model, and the residuals by hour of the week and, unless `weather` is NULL, by
 * outdoor temperature. */
void wy_report_residuals(const wy_fit *fit, const wy_weather *weather, wy_result *result);
