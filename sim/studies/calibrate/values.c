/* The fitted values with their intervals, and what the readings cannot tell. */
#include <math.h>

#include "sim/studies/calibrate/figures.h"

/* A site that was never less busy than this was not near idle. */
#define NEAR_IDLE 0.25
/* Below this share of variation of its own, a value is not told from the others: a variance inflation of 20. */
#define LEAST_OWN_SHARE 0.05
/* A busy share below this is rounding. */
#define NO_JOBS 1e-9
/* Of the steps, between the first job and the last. */
#define LEAST_LOGGED_SHARE 0.9

const wy_term wy_fit_terms[] = {
    {"fit.meter_at", "", "The meter reads", "`it`, or `utility` if the fit ran through the facility."},
    {"fit.step", "", "Step", "Meter and model are averaged to this."},
    {"fit.start", "", "Fitted from", "The start of the first fitted step."},
    {"fit.end", "", "Fitted until", "The end of the last."},
    {"fit.steps", "steps", "Fitted steps", "Those that the fit saw."},
    {"fit.missing_steps", "steps", "Steps left out",
     "Those in gaps of the meter, which are neither fitted nor judged."},
    {"fit.least_busy_share", "1", "Least busy", "The lowest share of the nodes that was busy in a fitted step."},
    {"fit.most_busy_share", "1", "Most busy", "The highest."},
    {"fit.constant_kw", "kW", "Constant",
     "The IT power with no job running: idle nodes, `other_it` and calibration.offset_kw together."},
    {"fit.constant_low_kw", "kW", "Constant, low end", "Of its 95 % interval, which allows for correlated readings."},
    {"fit.constant_high_kw", "kW", "Constant, high end", "Of that interval."},
    {"fit.by_class.*.busy_w", "W", "Busy node of *", "The stated idle_w, and what a job of the class adds to it."},
    {"fit.by_class.*.busy_low_w", "W", "Busy node of *, low end", "Of its 95 % interval."},
    {"fit.by_class.*.busy_high_w", "W", "Busy node of *, high end", "Of that interval."},
    {"fit.by_class.*.allocated_w", "W", "Allocated node of *",
     "The same at a utilization of 0, where the log has one."},
    {"fit.by_class.*.allocated_low_w", "W", "Allocated node of *, low end", "Of its 95 % interval."},
    {"fit.by_class.*.allocated_high_w", "W", "Allocated node of *, high end", "Of that interval."},
    {"fit.by_class.*.scale", "1", "Scale of *",
     "The factor on the power above idle of its jobs that have a trace or a measured power."},
    {"fit.by_class.*.scale_low", "1", "Scale of *, low end", "Of its 95 % interval."},
    {"fit.by_class.*.scale_high", "1", "Scale of *, high end", "Of that interval."},
    {0},
};

static const struct {
    const char *stem, *unit;
} part_names[WY_PARTS] = {{"allocated", "_w"}, {"busy", "_w"}, {"scale", ""}};

/* Sets STEM+UNIT to `floor` plus the unknowns that have a weight, and the ends of its interval. Returns that value. */
static double report_sum(const wy_fit *fit, const double *weights, double floor, const char *stem, const char *unit,
                         wy_result *result)
{
    double sum = 0, margin = wy_error_model_margin(fit->errors, weights);
    for (size_t j = 0; j < fit->problem.columns; j++)
        sum += weights[j] * fit->values[j];
    wy_result_set(result, floor + sum, "fit.%s%s", stem, unit);
    wy_result_set(result, floor + fmax(sum - margin, 0), "fit.%s_low%s", stem, unit);
    wy_result_set_or(result, floor + sum + margin, "the readings do not determine it", "fit.%s_high%s", stem, unit);
    return floor + sum;
}

static void report_constant(const wy_fit *fit, wy_result *result)
{
    const wy_model *model = fit->model;
    const wy_meter *meter = model->meter;
    double idle_kw = 0, least = INFINITY, most = 0;
    for (size_t row = 0; row < meter->fitted; row++) {
        wy_tick from = wy_meter_time(meter, row) - model->site->period.start_utc;
        idle_kw += wy_fleet_mean_kw(&model->site->fleet, WY_IDLE_POWER, from, from + meter->axis.step);
        least = fmin(least, model->busy_share[row]);
        most = fmax(most, model->busy_share[row]);
    }
    idle_kw /= (double)meter->fitted;
    wy_result_set(result, least, "fit.least_busy_share");
    wy_result_set(result, most, "fit.most_busy_share");
    g_autofree double *weights = g_new0(double, fit->problem.columns);
    weights[0] = 1;
    double constant_kw = report_sum(fit, weights, fmax(idle_kw - model->least_idle_kw, 0), "constant", "_kw", result);
    if (least > NEAR_IDLE)
        wy_result_warn(
            result,
            "the constant is an extrapolation: the site was never near idle, with %.0f to %.0f %% of its nodes "
            "busy in the fitted steps, so do not rely on the model far outside that range",
            100 * least, 100 * most);
    if (wy_result_number(result, "fit.constant_high_kw") < 0.99 * idle_kw)
        wy_result_warn(result,
                       "the constant of %.4g kW is below the %.4g kW of the stated idle nodes and other_it; idle_w may "
                       "be too high, or the meter may not cover them all",
                       constant_kw, idle_kw);
}

/* The fit takes a time without jobs for an idle site, though the log may only have been cut short. */
static void warn_of_short_log(const wy_model *model, wy_result *result)
{
    const wy_meter *meter = model->meter;
    size_t first = 0, end = meter->rows;
    while (first < end && model->busy_share[first] < NO_JOBS)
        first++;
    while (first < end && model->busy_share[end - 1] < NO_JOBS)
        end--;
    if (first < end && (double)(end - first) < LEAST_LOGGED_SHARE * (double)meter->rows)
        wy_result_warn(result,
                       "the log has jobs only from %s to %s, and the site counts as idle in the other %zu steps of the "
                       "meter; if it was not, set period to the days that the log covers",
                       wy_time_text(wy_meter_time(meter, first)).text,
                       wy_time_text(wy_meter_time(meter, end - 1) + meter->axis.step).text,
                       meter->rows - (end - first));
}

static void report_class(const wy_fit *fit, const wy_job_class *class, wy_result *result)
{
    for (int part = 0; part < WY_PARTS; part++) {
        size_t index = wy_model_find(fit->model, class, part);
        if (!index)
            continue;
        g_autofree double *weights = g_new0(double, fit->problem.columns);
        size_t below = part == WY_BUSY_PART ? wy_model_find(fit->model, class, WY_ALLOCATED_PART) : 0;
        weights[below ? below : index] = weights[index] = 1;
        g_autofree char *stem = g_strdup_printf("by_class.%s.%s", class->name, part_names[part].stem);
        double value =
            report_sum(fit, weights, part == WY_SCALE_PART ? 0 : class->idle_w, stem, part_names[part].unit, result);
        if (part == WY_BUSY_PART && value > class->rated_w)
            wy_result_warn(result,
                           "a busy node of class %s fits at %.4g W, above its rating of %g W; the meter may cover "
                           "cooling, or jobs that the log lacks",
                           class->name, value, class->rated_w);
        if (part != WY_ALLOCATED_PART && fit->values[index] == 0 && (!below || fit->values[below] == 0))
            wy_result_warn(result, "the meter does not rise with the jobs of class %s, so they are fitted as idle",
                           class->name);
    }
}

static char *describe(const wy_unknown *unknown)
{
    if (!unknown->class)
        return g_strdup("the constant");
    return g_strdup_printf("%s%s of class %s", part_names[unknown->part].stem, part_names[unknown->part].unit,
                           unknown->class->name);
}

static void warn_of_twins(const wy_fit *fit, wy_result *result)
{
    size_t count = fit->problem.columns;
    g_autofree size_t *twins = g_new(size_t, count);
    wy_regression_twins(&fit->problem, LEAST_OWN_SHARE, twins);
    for (size_t j = 1; j < count; j++) {
        if (twins[j] == j || (twins[j] < j && twins[twins[j]] == j))
            continue;
        g_autofree char *one = describe(wy_model_unknown(fit->model, j));
        g_autofree char *other = describe(wy_model_unknown(fit->model, twins[j]));
        wy_result_warn(result, "%s and %s cannot be told apart, as %s; the model holds only while that lasts", one,
                       other, twins[j] ? "their use moves in step" : "its use hardly changes");
    }
}

void wy_report_fit(const wy_fit *fit, wy_result *result)
{
    const wy_meter *meter = fit->model->meter;
    wy_result_declare(result, wy_fit_terms);
    wy_result_set_text(result, fit->at_utility ? "utility" : "it", "fit.meter_at");
    wy_result_set_text(result, wy_duration_text(meter->axis.step).text, "fit.step");
    wy_result_set_text(result, wy_time_text(meter->axis.start_utc).text, "fit.start");
    wy_result_set_text(result, wy_time_text(wy_meter_time(meter, meter->fitted - 1) + meter->axis.step).text,
                       "fit.end");
    wy_result_set_count(result, (int64_t)meter->fitted, "fit.steps");
    wy_result_set_count(result, meter->axis.length / meter->axis.step - (int64_t)meter->rows, "fit.missing_steps");
    warn_of_short_log(fit->model, result);
    report_constant(fit, result);
    for (guint i = 0; i < fit->model->classes->len; i++)
        report_class(fit, fit->model->classes->pdata[i], result);
    warn_of_twins(fit, result);
}
