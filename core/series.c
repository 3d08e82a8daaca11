#include "core/series.h"

#include "core/memory.h"

double *wy_series_new(size_t count, GError **error)
{
    double *values = wy_large_new(count, sizeof *values);
    if (!values)
        return wy_fail_system(error, "not enough memory for a series of %zu steps", count);
    return values;
}

void wy_edges_integrate(double *edges, wy_tick step, wy_tick length)
{
    double sum = 0;
    size_t count = (size_t)wy_steps(length, step);
    for (size_t i = 0; i < count; i++) {
        sum += edges[i];
        edges[i] = sum / (double)wy_step_ticks(i, step, length);
    }
}

double wy_series_integral(const double *values, wy_tick step, wy_tick from, wy_tick to)
{
    wy_tick first = from / step, last = (to - 1) / step;
    if (first == last)
        return values[first] * (double)(to - from);
    double lanes[4] = {0}; /* so that the additions need not wait for one another */
    wy_tick i = first + 1;
    for (; i + 4 <= last; i += 4)
        for (wy_tick lane = 0; lane < 4; lane++)
            lanes[lane] += values[i + lane];
    double inner = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    for (; i < last; i++)
        inner += values[i];
    return values[first] * (double)((first + 1) * step - from) + inner * (double)step +
           values[last] * (double)(to - last * step);
}

double *wy_series_downsample(const double *values, wy_tick fine, wy_tick coarse, wy_tick length, wy_aggregate aggregate,
                             GError **error)
{
    wy_tick count = wy_steps(length, coarse);
    double *coarser = wy_series_new((size_t)count, error);
    for (wy_tick i = 0; coarser && i < count; i++) {
        wy_tick from = i * coarse, to = MIN(from + coarse, length);
        if (aggregate == WY_MEAN) {
            coarser[i] = wy_series_integral(values, fine, from, to) / (double)(to - from);
            continue;
        }
        double extreme = values[from / fine];
        for (wy_tick j = from / fine; j * fine < to; j++)
            extreme = aggregate == WY_MINIMUM ? MIN(extreme, values[j]) : MAX(extreme, values[j]);
        coarser[i] = extreme;
    }
    return coarser;
}

double *wy_series_store(wy_result *result, const char *name, double **values, wy_tick fine, wy_aggregate aggregate,
                        GError **error)
{
    const wy_axis *axis = &result->axis;
    double *stored = fine == axis->step
                         ? g_steal_pointer(values)
                         : wy_series_downsample(*values, fine, axis->step, axis->length, aggregate, error);
    if (stored)
        wy_result_add_series(result, name, stored);
    return stored;
}
