#include "facility/load/step_series.h"

#include <string.h>

#include "core/series.h"

bool wy_step_series_init(wy_step_series *series, wy_tick length, wy_tick sample_step, wy_tick stored_step,
                         GError **error)
{
    *series = (wy_step_series){length, MIN(stored_step, WY_MINUTE)};
    double **arrays[] = {&series->mean, &series->least, &series->most};
    for (size_t i = 0; i < (series->step > sample_step ? 3 : 1); i++) {
        *arrays[i] = wy_series_new((size_t)wy_steps(length, series->step), error);
        if (!*arrays[i])
            return false;
    }
    return true;
}

void wy_step_series_clear(wy_step_series *series)
{
    g_free(series->mean);
    g_free(series->least);
    g_free(series->most);
}

wy_extent wy_step_series_take(const wy_step_series *series, wy_stretch stretch)
{
    size_t count = wy_stretch_count(stretch), each = (size_t)(series->step / stretch.step);
    size_t index = (size_t)(stretch.from / series->step);
    if (!series->least) {
        memcpy(series->mean + index, stretch.kw, count * sizeof *stretch.kw);
        return wy_extent_of(stretch.kw, count);
    }
    wy_extent all = {*stretch.kw, *stretch.kw};
    for (size_t first = 0; first < count; first += each, index++) {
        size_t own = MIN(each, count - first);
        wy_summary step = wy_summary_of(stretch.kw + first, own);
        series->mean[index] = CLAMP(step.sum / (double)own, step.extent.least, step.extent.most);
        series->least[index] = step.extent.least;
        series->most[index] = step.extent.most;
        all = wy_extent_of_both(all, step.extent);
    }
    return all;
}

wy_extent wy_step_series_extent(const wy_step_series *series, wy_tick from, wy_tick to)
{
    size_t first = (size_t)(from / series->step), count = (size_t)wy_steps(to, series->step) - first;
    if (!series->least)
        return wy_extent_of(series->mean + first, count);
    return (wy_extent){wy_extent_of(series->least + first, count).least,
                       wy_extent_of(series->most + first, count).most};
}

void wy_step_series_hold(const wy_step_series *series, wy_stretch stretch, double value)
{
    for (wy_tick i = stretch.from / series->step; i * series->step < stretch.to; i++) {
        series->mean[i] = value;
        if (series->least)
            series->least[i] = series->most[i] = value;
    }
}

static double *add_copy(const wy_step_series *series, const double *values, wy_aggregate aggregate, const char *stem,
                        const char *unit, wy_result *result, GError **error)
{
    static const char *const joints[] = {[WY_MEAN] = "_", [WY_MINIMUM] = "_min_", [WY_MAXIMUM] = "_max_"};
    bool is_same = series->step == result->axis.step;
    double *copy =
        is_same ? wy_series_new(wy_result_steps(result), error)
                : wy_series_downsample(values, series->step, result->axis.step, series->length, aggregate, error);
    if (!copy)
        return NULL;
    if (is_same)
        memcpy(copy, values, wy_result_steps(result) * sizeof *copy);
    g_autofree char *name = g_strconcat(stem, joints[aggregate], unit, NULL);
    wy_result_add_series(result, name, copy);
    return copy;
}

bool wy_step_series_store(const wy_step_series *series, const double *minutes, const char *stem, const char *unit,
                          wy_result *result, GError **error)
{
    const double *fine = minutes && series->step == WY_MINUTE ? minutes : series->mean;
    const double *mean = add_copy(series, fine, WY_MEAN, stem, unit, result, error);
    if (!mean || (!series->least && series->step == result->axis.step))
        return mean;
    double *least = add_copy(series, series->least ? series->least : fine, WY_MINIMUM, stem, unit, result, error);
    double *most =
        least ? add_copy(series, series->most ? series->most : fine, WY_MAXIMUM, stem, unit, result, error) : NULL;
    for (size_t i = 0, count = wy_result_steps(result); most && i < count; i++) { /* ticks are rounded */
        least[i] = MIN(least[i], mean[i]);
        most[i] = MAX(most[i], mean[i]);
    }
    return most;
}
