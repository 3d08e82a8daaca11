#include "workloads/hardware.h"

#include <math.h>

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Applies what the hardware knows, and counts a boundary as reached only if nothing on the way was lacking. */
static void lift(wy_pool_trace *replay, const wy_hardware *hardware)
{
    wy_boundary recorded = replay->boundary;
    if (recorded == WY_GPU && hardware->boundary > WY_GPU && !isnan(hardware->cpu_w)) {
        replay->base_w = hardware->cpu_w;
        replay->boundary = WY_GPU_CPU;
    }
    if (recorded < WY_WALL && hardware->boundary == WY_WALL &&
        !(isnan(hardware->rest_w) && isnan(hardware->rest_share))) {
        double factor = 1 + or_zero(hardware->rest_share);
        replay->gain *= factor;
        replay->base_w = replay->base_w * factor + or_zero(hardware->rest_w);
        if (replay->boundary == WY_GPU_CPU)
            replay->boundary = WY_WALL;
    }
}

wy_pool_trace wy_pool_trace_of(const wy_trace *trace, const wy_hardware *hardware)
{
    double gain = (double)hardware->gpus / (double)wy_trace_gpus_on(trace, hardware);
    wy_pool_trace replay = {trace, trace->power_w, gain, .boundary = trace->boundary, .origin = trace->origin};
    if (hardware->scales_by_tdp && !isnan(trace->gpu_tdp_w) && trace->gpu_tdp_w != hardware->gpu_tdp_w) {
        replay.gain *= hardware->gpu_tdp_w / trace->gpu_tdp_w;
        replay.origin = WY_HYPOTHETICAL;
    }
    replay.gpu_gain = replay.gain;

    const float *gpu_w = wy_trace_gpu_w(trace);
    if (hardware->boundary == WY_GPU && gpu_w) {
        replay.samples = gpu_w;
        replay.boundary = WY_GPU;
    }
    lift(&replay, hardware);

    wy_sample_range node = wy_sample_range_of(replay.samples, trace->length);
    replay.least_w = replay.gain * node.least + replay.base_w;
    replay.mean_w = replay.gain * node.mean + replay.base_w;
    replay.peak_w = replay.gain * node.most + replay.base_w;
    wy_sample_range gpus = gpu_w ? wy_sample_range_of(gpu_w, trace->length) : (wy_sample_range){NAN, NAN, NAN};
    replay.gpu_mean_w = replay.gpu_gain * gpus.mean / hardware->gpus;
    replay.gpu_peak_w = replay.gpu_gain * gpus.most / hardware->gpus;
    return replay;
}
