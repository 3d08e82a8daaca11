/* A kind of node, and what a trace draws on it. */
#pragma once

#include "workloads/traces/trace.h"

/* On one GPU, in W. A cap or floor that is not above zero, such as NAN, is none. */
typedef struct {
    double cap_w, floor_w;
    double exponent; /* of the speed under any cap; see limits.h */
} wy_gpu_limits;

/* An idle GPU's power over its TDP, where a pool does not state it. An H100's is 0.104. */
#define WY_USUAL_GPU_IDLE_SHARE 0.1

/* Powers are those of one node at `boundary`, and NAN where they are not known. */
typedef struct {
    int gpus; /* what jobs hold of it, and so never 0: its cores if `counts_cores` */
    double gpu_tdp_w;
    double gpu_cap_w; /* the configured limit of a GPU */
    double rated_w;
    double idle_w;
    wy_boundary boundary;
    double cpu_w;               /* added to a trace that covers only the GPUs */
    double rest_w, rest_share;  /* added to reach the wall: a fixed part, and a share of the load */
    bool scales_by_tdp;         /* a trace of another GPU is scaled by the ratio of their TDPs */
    int cores;                  /* 0 if unknown */
    bool counts_cores;          /* it has no GPUs */
    double busy_w, allocated_w; /* under a job without a trace, at a utilization of 1 and of 0 */
    double power_scale;         /* on what a job with a trace or a measured mean draws above idle */
    double speed;               /* work in a second, against the GPU that run times were taken on */
    double gpu_tflops;          /* a GPU's dense peak */
    double gpu_idle_w;          /* of one GPU */
    wy_gpu_limits limits;
} wy_hardware;

/* The GPUs that it really has. */
static inline int wy_node_gpus(const wy_hardware *hardware)
{
    return hardware->counts_cores ? 0 : hardware->gpus;
}

/* What a level draws on it before a job scales that. Any power well above idle would do. */
static inline double wy_level_w(const wy_hardware *hardware)
{
    return hardware->idle_w + hardware->rated_w;
}

typedef struct wy_limited wy_limited;

/* A trace as it plays on one node of a pool: scaled to the node's GPUs, and lifted to its boundary by adding the parts
 * that the recording did not cover. */
typedef struct {
    const wy_trace *trace; /* borrowed; NULL if the trace never runs on this pool */
    const float *samples;  /* the node draws gain x sample + base_w */
    double gain, base_w;
    double gpu_gain; /* its GPUs together draw gpu_gain x wy_trace_gpu_w() */
    double least_w, mean_w, peak_w;
    double gpu_mean_w, gpu_peak_w; /* of one GPU; NAN if unknown */
    wy_boundary boundary;          /* the node's, or a narrower one if the hardware lacks a part's power */
    wy_origin origin;
    const wy_trace *recorded;     /* the trace that jobs name, of which `trace` may be a form for this pool */
    wy_limited *limited;          /* NULL unless a cap or a floor changed it; see limits.h */
    double stretch, most_stretch; /* how many times as long its loop and its slowest tick take under the cap */
    const float *floor_w;         /* the part of each sample that a floor added; NULL without one */
} wy_pool_trace;

/* The trace on a node of `hardware`, without its limits. */
wy_pool_trace wy_pool_trace_of(const wy_trace *trace, const wy_hardware *hardware);
/* Sets the least, mean and peak powers from the samples, after they have changed. */
void wy_pool_trace_measure(wy_pool_trace *pool_trace, const wy_hardware *hardware);

/* How many GPUs the recorded job had. A trace that does not say, or that plays on nodes without GPUs, is taken to have
 * had nodes like `hardware`. */
static inline int64_t wy_trace_gpus_on(const wy_trace *trace, const wy_hardware *hardware)
{
    return trace->gpus && !hardware->counts_cores ? trace->gpus : (int64_t)trace->nodes * hardware->gpus;
}
