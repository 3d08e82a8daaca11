#include "workloads/traces/trace.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/simd.h"

const char *const wy_boundary_names[] = {"gpu", "gpu+cpu", "wall", NULL};
const char *const wy_origin_names[] = {"measured", "modeled", "hypothetical", NULL};

wy_trace *wy_trace_new(const char *name, const char *source, wy_tick length, bool has_gpu_part, GError **error)
{
    if (length < 1 || length > WY_LONGEST_TRACE)
        return wy_fail(error,
                       "%s: a trace lasts from 0.1 s to %s, but this one lasts %.1f s; check the unit of its times",
                       source, wy_duration_text(WY_LONGEST_TRACE).text, wy_seconds(length));
    g_autoptr(wy_trace) trace = g_new(wy_trace, 1);
    *trace = (wy_trace){.name = g_strdup(name),
                        .workload = g_strdup(name),
                        .source = g_strdup(source),
                        .origin = WY_MEASURED,
                        .boundary = WY_GPU_CPU,
                        .nodes = 1,
                        .gpu_tdp_w = NAN,
                        .rate_per_s = NAN,
                        .rest_w = NAN,
                        .length = length,
                        .loop_to = length,
                        .hold = 1,
                        .power_w = g_try_new0(float, length),
                        .gpu_w = has_gpu_part ? g_try_new0(float, length) : NULL};
    if (!trace->power_w || (has_gpu_part && !trace->gpu_w))
        return wy_fail_system(error, "%s: not enough memory for a trace of %.0f s", source, wy_seconds(length));
    return g_steal_pointer(&trace);
}

wy_trace *wy_trace_new_level(const char *name, const char *workload, GError **error)
{
    wy_trace *level = wy_trace_new(name, name, WY_MINUTE, false, error);
    if (!level)
        return NULL;
    g_free(level->workload);
    level->workload = g_strdup(workload);
    level->is_level = true;
    for (wy_tick tick = 0; tick < level->length; tick++)
        level->power_w[tick] = 1;
    return level;
}

void wy_trace_free(wy_trace *trace)
{
    if (!trace)
        return;
    g_free(trace->name);
    g_free(trace->workload);
    g_free(trace->source);
    g_free(trace->power_w);
    g_free(trace->gpu_w);
    g_free(trace);
}

static wy_tick common_divisor(wy_tick a, wy_tick b)
{
    while (b) {
        wy_tick rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The longest that divides `hold`. */
static wy_tick hold_of(const float *samples, wy_tick count, wy_tick hold)
{
    for (wy_tick from = 0; samples && hold > 1 && from < count; from += hold)
        for (wy_tick i = 1; i < hold; i++)
            if (samples[from + i] != samples[from])
                hold = common_divisor(hold, i);
    return hold;
}

static float *thinned(float *samples, wy_tick count, wy_tick hold)
{
    float *kept = samples ? g_new(float, count / hold) : NULL;
    for (wy_tick i = 0; kept && i < count / hold; i++)
        kept[i] = samples[i * hold];
    g_free(samples);
    return kept;
}

void wy_trace_compact(wy_trace *trace)
{
    enum { LEAST_HOLD = 5 }; /* a shorter one saves little memory, and costs the minute integrator time */
    wy_tick length = trace->length;
    wy_tick hold = hold_of(trace->gpu_w, length, hold_of(trace->power_w, length, common_divisor(length, WY_MINUTE)));
    if (hold < LEAST_HOLD)
        return;
    trace->hold = hold;
    trace->power_w = thinned(trace->power_w, length, hold);
    trace->gpu_w = thinned(trace->gpu_w, length, hold);
}

/* Separate lanes let the compiler use vectors while the order of the additions stays fixed. */
WY_VECTORIZED static wy_sample_range range_of(const float *samples, wy_tick count)
{
    enum { LANES = 16 };
    double sums[LANES] = {0}, sum = 0;
    float least = samples[0], most = samples[0];
#pragma omp simd reduction(min : least) reduction(max : most)
    for (wy_tick i = 0; i < count; i++) {
        least = MIN(least, samples[i]);
        most = MAX(most, samples[i]);
    }
    wy_tick i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += samples[i + lane];
    for (; i < count; i++)
        sum += samples[i];
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return (wy_sample_range){least, sum / (double)count, most};
}

wy_sample_range wy_sample_range_of(const float *samples, wy_tick count)
{
    return range_of(samples, count);
}

wy_sample_range wy_trace_range(const wy_trace *trace, const float *samples, wy_tick from, wy_tick to)
{
    wy_tick hold = trace->hold, first = from / hold, end = wy_steps(to, hold);
    wy_sample_range range = wy_sample_range_of(samples + first, end - first);
    double outside = (double)(from - first * hold) * (samples[first] - range.mean) +
                     (double)(end * hold - to) * (samples[end - 1] - range.mean);
    range.mean -= outside / (double)(to - from);
    return range;
}

/* A window works if its mean comes near the upper quartile of all. It is longer than a training step, and than the
 * trial steps of a start-up. The first and the last that work may still hold a ramp, so they are left out too. */
void wy_trace_loop_steady_part(wy_trace *trace)
{
    const double working_share = 0.85;
    wy_tick width = CLAMP(trace->length / 20, 1, 30 * WY_SECOND), count = trace->length / width;
    g_autofree double *means_w = g_new0(double, count);
    for (wy_tick i = 0; i < count; i++)
        means_w[i] = wy_trace_range(trace, trace->power_w, i * width, (i + 1) * width).mean;
    g_autofree double *shuffled_w = g_memdup2(means_w, (size_t)count * sizeof *means_w);
    double least_w = working_share * gsl_stats_select(shuffled_w, 1, (size_t)count, (size_t)count * 3 / 4);

    wy_tick first = 0, last = count - 1;
    while (first < last && means_w[first] < least_w)
        first++;
    while (first < last && means_w[last] < least_w)
        last--;
    wy_tick margin = last - first >= 2;
    trace->loop_from = (first + margin) * width;
    trace->loop_to = (last + 1 - margin) * width;
}
