#include "sim/studies/calibrate/model.h"

#include <math.h>

#include "sim/scenario/jobs/jobs.h"

/* A column below this share of the base is rounding, and no job's power. */
#define NOISE 1e-9

static bool report_progress(double done, void *data)
{
    const wy_model *model = data;
    const wy_progress *progress = &model->options.progress;
    return !progress->report ||
           progress->report(fmin(((double)model->runs + done) / (double)model->expected_runs, 1), progress->data);
}

/* Takes `changed`, which may be NULL after a failure. */
static wy_result *run(wy_model *model, wy_scenario *changed, GError **error)
{
    g_autoptr(wy_scenario) scenario = changed;
    if (!scenario)
        return NULL;
    wy_yaml_remove(scenario->tree, "step");
    if (!wy_yaml_get(scenario->tree, "storage")) { /* nothing else lets a tick change a minute's mean */
        wy_yaml_remove(scenario->tree, "resolution");
        wy_yaml_remove(wy_yaml_get(scenario->tree, "grid"), "rules");
    }
    wy_run_options options = {model->options.threads, {report_progress, model}};
    g_autoptr(wy_site) site = wy_site_new(scenario, options.threads, error);
    wy_result *result = site ? wy_site_run(site, &options, error) : NULL;
    model->runs++;
    return result;
}

double *wy_model_rows(const wy_model *model, const wy_result *run, bool at_utility)
{
    const wy_series *series = at_utility ? wy_result_series(run, "grid_kw") : NULL;
    if (at_utility && !series)
        series = wy_result_series(run, "facility_kw");
    double *kw = wy_meter_average(model->meter, (series ? series : wy_result_series(run, "it_kw"))->values, &run->axis);
    bool has_pue = at_utility && model->site->facility.model == WY_STATED_PUE;
    for (size_t row = 0; has_pue && row < model->meter->rows; row++)
        kw[row] *= model->site->facility.pue;
    return kw;
}

/* Runs with every class adding nothing to its idle nodes, but `raised`, which has `amount` of `part`. */
static wy_result *probe(wy_model *model, const wy_job_class *raised, wy_part part, double amount, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_copy(model->scenario);
    for (guint i = 0; i < model->classes->len; i++) {
        double parts[WY_PARTS] = {0};
        parts[part] = model->classes->pdata[i] == raised ? amount : 0;
        if (!wy_job_class_set(model->classes->pdata[i], parts, scenario, error))
            return NULL;
    }
    return run(model, g_steal_pointer(&scenario), error);
}

static bool read_base(wy_model *model, GError **error)
{
    g_autoptr(wy_result) base = probe(model, NULL, WY_BUSY_PART, 0, error);
    if (!base)
        return false;
    model->base_kw = wy_model_rows(model, base, false);
    model->busy_share = wy_meter_average(model->meter, wy_result_series(base, "busy_nodes")->values, &base->axis);
    g_auto(wy_stairs) nodes = wy_fleet_size(&model->site->fleet, false);
    double *ones = g_new(double, model->meter->rows);
    for (size_t row = 0; row < model->meter->rows; row++) {
        wy_tick from = wy_meter_time(model->meter, row) - model->site->period.start_utc;
        model->busy_share[row] /= fmax(wy_stairs_mean(&nodes, from, from + model->meter->axis.step), 1);
        ones[row] = 1;
    }
    g_array_append_vals(model->unknowns, &(wy_unknown){.kw = ones}, 1);

    model->least_idle_kw = INFINITY;
    for (wy_tick at = 0; at < model->site->period.length;)
        model->least_idle_kw = fmin(model->least_idle_kw, wy_fleet_kw_at(&model->site->fleet, WY_IDLE_POWER, at, &at));
    return true;
}

static double *column_of(wy_model *model, const wy_job_class *class, wy_part part, GError **error)
{
    double amount = part == WY_SCALE_PART ? 1 : class->rated_w;
    g_autoptr(wy_result) raised = probe(model, class, part, amount, error);
    double *kw = raised ? wy_model_rows(model, raised, false) : NULL;
    for (size_t row = 0; kw && row < model->meter->rows; row++) {
        double added = kw[row] - model->base_kw[row];
        kw[row] = fabs(added) > NOISE * (fabs(model->base_kw[row]) + class->rated_w / 1000) ? added / amount : 0;
    }
    return kw;
}

/* Whether the first `rows` of `a` differ from those of `b`, or from zero if that is NULL. */
static bool differs(const double *a, const double *b, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        if (fabs(a[row] - (b ? b[row] : 0)) > 1e-5 * fabs(a[row]))
            return true;
    return false;
}

static size_t parts_to_probe(const wy_site *site)
{
    return wy_site_names_log_column(site, "utilization") ? WY_PARTS : WY_PARTS - 1;
}

/* The busy part comes first, as the allocated part is the same again where no job has a utilization. */
static bool add_unknowns(wy_model *model, wy_job_class *class, wy_result *notes, GError **error)
{
    const wy_part parts[] = {WY_SCALE_PART, WY_BUSY_PART, WY_ALLOCATED_PART};
    for (size_t i = 0; i < parts_to_probe(model->site); i++) {
        g_autofree double *kw = column_of(model, class, parts[i], error);
        if (!kw)
            return false;
        size_t busy = wy_model_find(model, class, WY_BUSY_PART);
        if (differs(kw, busy ? wy_model_unknown(model, busy)->kw : NULL, model->meter->fitted)) {
            g_array_append_vals(model->unknowns, &(wy_unknown){class, parts[i], g_steal_pointer(&kw)}, 1);
        } else if (!busy && differs(kw, NULL, model->meter->rows)) {
            model->lacks_busy_w |= parts[i] != WY_SCALE_PART;
            wy_result_warn(notes,
                           "%s is not fitted for class %s, whose jobs run only in the held-out steps; they keep the "
                           "scenario's value, or idle if it has none",
                           parts[i] == WY_SCALE_PART ? "the scale" : "busy_w", class->name);
        }
    }
    return true;
}

/* Where an unnamed rule has all the jobs of a pool, its watts are the pool's, and it goes by the pool's name. */
static void name_by_pool(wy_model *model, wy_job_class *pool)
{
    wy_job_class *only = NULL;
    for (guint i = 1; i < model->unknowns->len; i++) {
        wy_job_class *class = wy_model_unknown(model, i)->class;
        if (class->pool == WY_ANY_POOL || (class->pool == pool->pool && only && only != class))
            return;
        only = class->pool == pool->pool ? class : only;
    }
    if (!only || !only->is_unnamed)
        return;
    g_free(only->name);
    only->name = g_strdup(pool->name);
    if (!only->states_watts)
        g_ptr_array_set_size(only->sections, 0);
    g_ptr_array_add(only->sections, g_strdup(pool->sections->pdata[0]));
}

wy_model *wy_model_new(const wy_scenario *scenario, const wy_site *site, const wy_meter *meter,
                       const wy_run_options *options, wy_result *notes, GError **error)
{
    g_autoptr(wy_model) model = g_new(wy_model, 1);
    *model = (wy_model){
        scenario, site, meter, *options, wy_job_classes(site, error), g_array_new(FALSE, FALSE, sizeof(wy_unknown))};
    if (!model->classes)
        return NULL;
    model->expected_runs = (size_t)model->classes->len * parts_to_probe(site) + 2;
    if (!read_base(model, error))
        return NULL;
    for (guint i = 0; i < model->classes->len; i++)
        if (!add_unknowns(model, model->classes->pdata[i], notes, error))
            return NULL;
    for (size_t i = 0; i < site->fleet.pool_count; i++)
        name_by_pool(model, model->classes->pdata[i]);
    return g_steal_pointer(&model);
}

void wy_model_free(wy_model *model)
{
    if (!model)
        return;
    for (guint i = 0; i < model->unknowns->len; i++)
        g_free(wy_model_unknown(model, i)->kw);
    g_array_unref(model->unknowns);
    g_clear_pointer(&model->classes, g_ptr_array_unref);
    g_free(model->base_kw);
    g_free(model->busy_share);
    g_free(model);
}

size_t wy_model_find(const wy_model *model, const wy_job_class *class, wy_part part)
{
    for (guint i = 1; i < model->unknowns->len; i++)
        if (wy_model_unknown(model, i)->class == class && wy_model_unknown(model, i)->part == part)
            return i;
    return 0;
}

wy_scenario *wy_model_scenario(const wy_model *model, const double *values, GError **error)
{
    g_autoptr(wy_scenario) scenario = wy_scenario_copy(model->scenario);
    if (model->lacks_busy_w && !wy_scenario_default_busy_w(scenario, &model->site->fleet, error))
        return NULL;
    for (guint i = 0; i < model->classes->len; i++) {
        double parts[WY_PARTS];
        for (int part = 0; part < WY_PARTS; part++) {
            size_t index = wy_model_find(model, model->classes->pdata[i], part);
            parts[part] = index ? values[index] : NAN;
        }
        if (!wy_job_class_set(model->classes->pdata[i], parts, scenario, error))
            return NULL;
    }
    if (!wy_scenario_set_number(scenario, "calibration", "offset_kw", values[0] - model->least_idle_kw, error))
        return NULL;
    return g_steal_pointer(&scenario);
}

wy_result *wy_model_run(wy_model *model, const double *values, GError **error)
{
    return run(model, wy_model_scenario(model, values, error), error);
}
