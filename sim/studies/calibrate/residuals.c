/* What the report of a calibration draws: meter and model over time, and where the model is off. */
#include <math.h>

#include "sim/studies/calibrate/figures.h"

const wy_term wy_residual_terms[] = {
    {"meter_kw", "kW", "Meter", "Series: the meter's mean; empty in its gaps."},
    {"model_kw", "kW", "Model", "Series: the calibrated model's, in the same steps."},
    {"residuals_by_hour", "", "Residuals by hour of the week", "Curve: model less meter, by the local clock."},
    {"residuals_by_hour.hour", "1", "Hour of the week", "From 0, which is Monday 00:00."},
    {"residuals_by_temperature", "", "Residuals by outdoor temperature", "Curve: the same, in bins of one degree."},
    {"residuals_by_temperature.dry_bulb_c", "C", "Outdoor temperature", "The middle of the bin."},
    {"residuals_by_hour.fitted_kw", "kW", "Fitted steps", "The mean over the fitted steps."},
    {"residuals_by_hour.held_out_kw", "kW", "Held-out steps", "The mean over the held-out steps."},
    {"residuals_by_temperature.fitted_kw", "kW", "Fitted steps", "The mean over the fitted steps."},
    {"residuals_by_temperature.held_out_kw", "kW", "Held-out steps", "The mean over the held-out steps."},
    {0},
};

enum { BINS = 7 * 24, COLDEST_C = -80 };

typedef struct {
    double kw[2], rows[2]; /* of the fitted and the held-out rows */
} bin;

static void add_row(const wy_fit *fit, size_t row, long index, bin bins[BINS])
{
    bool is_held_out = row >= fit->model->meter->fitted;
    bin *chosen = &bins[CLAMP(index, 0, BINS - 1)];
    chosen->kw[is_held_out] += fit->kw[row] - fit->model->meter->kw[row];
    chosen->rows[is_held_out]++;
}

static void add_curve(const bin bins[BINS], const char *name, const char *column, int first, wy_result *result)
{
    wy_frame *curve = wy_result_add_frame(result, name, true);
    for (int i = 0; i < BINS; i++) {
        if (bins[i].rows[0] + bins[i].rows[1] == 0)
            continue;
        wy_frame_put(curve, column, first + i);
        wy_frame_put(curve, "fitted_kw", bins[i].rows[0] > 0 ? bins[i].kw[0] / bins[i].rows[0] : NAN);
        wy_frame_put(curve, "held_out_kw", bins[i].rows[1] > 0 ? bins[i].kw[1] / bins[i].rows[1] : NAN);
    }
}

static void add_series(const wy_meter *meter, const char *name, const double *kw, wy_result *result)
{
    size_t count = wy_result_steps(result);
    double *values = g_new(double, count);
    for (size_t step = 0, row = 0; step < count; step++)
        values[step] = meter->steps[row] == step ? kw[row++] : NAN;
    wy_result_add_series(result, name, values);
}

void wy_report_residuals(const wy_fit *fit, const wy_weather *weather, wy_result *result)
{
    const wy_meter *meter = fit->model->meter;
    const wy_period *period = &fit->model->site->period;
    wy_result_declare(result, wy_residual_terms);
    result->axis = meter->axis;
    add_series(meter, "meter_kw", meter->kw, result);
    add_series(meter, "model_kw", fit->kw, result);

    bin by_hour[BINS] = {0}, by_temperature[BINS] = {0};
    for (size_t row = 0; row < meter->rows; row++) {
        wy_tick middle = wy_meter_time(meter, row) + meter->axis.step / 2;
        wy_civil clock = wy_civil_at(period->zone, middle);
        add_row(fit, row, 24L * clock.weekday + clock.time_of_day / WY_HOUR, by_hour);
        if (weather)
            add_row(fit, row, lround(wy_weather_at(weather, middle - period->start_utc)->dry_bulb_c) - COLDEST_C,
                    by_temperature);
    }
    add_curve(by_hour, "residuals_by_hour", "hour", 0, result);
    if (weather)
        add_curve(by_temperature, "residuals_by_temperature", "dry_bulb_c", COLDEST_C, result);
}
