#include "workloads/requests/instance.h"

#include <math.h>

#include "core/random.h"

/* Samples are whole eighths of a watt. Their sums are then exact in any order, so equal minutes stay equal at both
 * resolutions, and the first of them is the peak at both. Each rounding error is carried on, which keeps the mean. */
static void store(float *samples, const double *watts)
{
    double rounding_w = 0;
    for (int tick = 0; tick < WY_MINUTE; tick++) {
        samples[tick] = (float)(round((watts[tick] + rounding_w) * 8) / 8);
        rounding_w += watts[tick] - samples[tick];
    }
}

/* Noise as an H100 would report it, as means over a second. Its mean is 0, and its widest excursion is +1. */
static void make_ripple(double *ripple)
{
    g_autoptr(gsl_rng) random = wy_random_new(0, "ripple");
    double mean = 0, widest = 0;
    for (int tick = 0; tick < WY_MINUTE; tick++) {
        double noise = gsl_rng_uniform(random);
        for (int later = 0; later < WY_SECOND; later++)
            ripple[(tick + later) % WY_MINUTE] += noise;
        mean += noise * WY_SECOND / WY_MINUTE;
    }
    for (int tick = 0; tick < WY_MINUTE; tick++)
        if (fabs(ripple[tick] - mean) > fabs(widest))
            widest = ripple[tick] - mean;
    for (int tick = 0; tick < WY_MINUTE; tick++)
        ripple[tick] = (ripple[tick] - mean) / widest;
}

wy_trace *wy_instance_modeled(const char *name, const char *source, double mean_w, double peak_w, GError **error)
{
    wy_trace *trace = wy_trace_new(name, source, WY_MINUTE, false, error);
    if (!trace)
        return NULL;
    trace->origin = WY_MODELED;
    double watts[WY_MINUTE] = {0};
    make_ripple(watts);
    for (int tick = 0; tick < WY_MINUTE; tick++)
        watts[tick] = mean_w + (peak_w - mean_w) * watts[tick];
    store(trace->power_w, watts);
    return trace;
}

static void cut_minute(float *samples, const wy_trace *recording, const float *recorded, wy_tick from)
{
    wy_tick first = recording->loop_from, length = recording->loop_to - first;
    double watts[WY_MINUTE], mean_w = 0;
    for (int tick = 0; tick < WY_MINUTE; tick++) {
        watts[tick] = recorded[wy_trace_sample_at(recording, first + (from + tick) % length)];
        mean_w += watts[tick] / WY_MINUTE;
    }
    double factor = mean_w > 0 ? wy_trace_range(recording, recorded, first, first + length).mean / mean_w : 0;
    for (int tick = 0; tick < WY_MINUTE; tick++)
        watts[tick] *= factor;
    store(samples, watts);
}

wy_trace *wy_instance_recorded(const char *name, const wy_trace *recording, GError **error)
{
    wy_trace *trace = wy_trace_new(name, recording->source, WY_MINUTE, recording->gpu_w != NULL, error);
    if (!trace)
        return NULL;
    trace->origin = recording->origin;
    trace->boundary = recording->boundary;
    trace->nodes = recording->nodes;
    trace->gpus = recording->gpus;
    trace->gpu_tdp_w = recording->gpu_tdp_w;

    const float *power_w = recording->power_w;
    wy_tick first = recording->loop_from, length = recording->loop_to - first, highest = 0;
    for (wy_tick tick = 1; tick < length; tick++)
        if (power_w[wy_trace_sample_at(recording, first + tick)] >
            power_w[wy_trace_sample_at(recording, first + highest)])
            highest = tick;
    wy_tick from = MAX(MIN(highest - WY_MINUTE / 2, length - WY_MINUTE), 0);
    cut_minute(trace->power_w, recording, power_w, from);
    if (recording->gpu_w)
        cut_minute(trace->gpu_w, recording, recording->gpu_w, from);
    return trace;
}
