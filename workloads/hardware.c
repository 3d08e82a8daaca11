#include "workloads/hardware.h"

#include <math.h>

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Adds the CPUs and the rest of the node, as far as the hardware gives their power. The trace's boundary widens only
 * if no part within the wider one is unknown. */
static void lift_to_node_boundary(wy_pool_trace *pool_trace, const wy_hardware *hardware)
{
    wy_boundary recorded = pool_trace->boundary;
    if (recorded == WY_GPU && hardware->boundary > WY_GPU && !isnan(hardware->cpu_w)) {
        pool_trace->base_w = hardware->cpu_w;
        pool_trace->boundary = WY_GPU_CPU;
    }
    if (recorded < WY_WALL && hardware->boundary == WY_WALL &&
        !(isnan(hardware->rest_w) && isnan(hardware->rest_share))) {
        double factor = 1 + or_zero(hardware->rest_share);
        pool_trace->gain *= factor;
        pool_trace->base_w = pool_trace->base_w * factor + or_zero(hardware->rest_w);
        if (pool_trace->boundary == WY_GPU_CPU)
            pool_trace->boundary = WY_WALL;
    }
}

wy_pool_trace wy_pool_trace_of(const wy_trace *trace, const wy_hardware *hardware)
{
    if (trace->is_level) {
        double level_w = wy_level_w(hardware);
        return (wy_pool_trace){trace,
                               trace->power_w,
                               level_w,
                               .least_w = level_w,
                               .mean_w = level_w,
                               .peak_w = level_w,
                               .gpu_mean_w = NAN,
                               .gpu_peak_w = NAN,
                               .boundary = hardware->boundary,
                               .recorded = trace,
                               .stretch = 1,
                               .most_stretch = 1};
    }
    double gain = (double)hardware->gpus / (double)wy_trace_gpus_on(trace, hardware);
    wy_pool_trace pool_trace = {trace, trace->power_w, gain, .boundary = trace->boundary, .origin = trace->origin};
    if (hardware->scales_by_tdp && !isnan(trace->gpu_tdp_w) && trace->gpu_tdp_w != hardware->gpu_tdp_w) {
        pool_trace.gain *= hardware->gpu_tdp_w / trace->gpu_tdp_w;
        pool_trace.origin = WY_HYPOTHETICAL;
    }
    pool_trace.gpu_gain = pool_trace.gain;

    const float *gpu_w = wy_trace_gpu_w(trace);
    if (hardware->boundary == WY_GPU && gpu_w) {
        pool_trace.samples = gpu_w;
        pool_trace.boundary = WY_GPU;
    }
    lift_to_node_boundary(&pool_trace, hardware);
    pool_trace.recorded = trace;
    pool_trace.stretch = pool_trace.most_stretch = 1;
    wy_pool_trace_measure(&pool_trace, hardware);
    return pool_trace;
}

void wy_pool_trace_measure(wy_pool_trace *pool_trace, const wy_hardware *hardware)
{
    const wy_trace *trace = pool_trace->trace;
    const float *gpu_w = wy_trace_gpu_w(trace);
    wy_sample_range node = wy_trace_range(trace, pool_trace->samples, 0, trace->length);
    pool_trace->least_w = pool_trace->gain * node.least + pool_trace->base_w;
    pool_trace->mean_w = pool_trace->gain * node.mean + pool_trace->base_w;
    pool_trace->peak_w = pool_trace->gain * node.most + pool_trace->base_w;
    wy_sample_range gpus = gpu_w ? wy_trace_range(trace, gpu_w, 0, trace->length) : (wy_sample_range){NAN, NAN, NAN};
    pool_trace->gpu_mean_w = pool_trace->gpu_gain * gpus.mean / hardware->gpus;
    pool_trace->gpu_peak_w = pool_trace->gpu_gain * gpus.most / hardware->gpus;
}
