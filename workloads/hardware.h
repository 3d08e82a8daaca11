/* A kind of node, and what a trace draws on it. */
#pragma once

#include "workloads/traces/trace.h"

/* Powers are those of one node at `boundary`, and NAN where they are not known. */
typedef struct {
    int gpus;
    double gpu_tdp_w;
    double gpu_cap_w; /* the configured limit of a GPU */
    double rated_w;
    double idle_w;
    wy_boundary boundary;
    double cpu_w;              /* lifts a trace from the GPUs to GPUs and CPUs */
    double rest_w, rest_share; /* lift it from there to the wall: a fixed part, and a share of the load */
    bool scales_by_tdp;        /* a trace of another GPU is scaled by the ratio of their TDPs */
} wy_hardware;

/* A trace on one node: scaled GPU for GPU, and lifted to the node's boundary. */
typedef struct {
    const wy_trace *trace; /* borrowed; NULL in a table of pool_traces where this pair never meets */
    const float *samples;  /* the node draws gain x sample + base_w */
    double gain, base_w;
    double gpu_gain; /* its GPUs together draw gpu_gain x wy_trace_gpu_w() */
    double least_w, mean_w, peak_w;
    double gpu_mean_w, gpu_peak_w; /* of one GPU; NAN if unknown */
    wy_boundary boundary;          /* that it reaches, which is the node's unless a figure was lacking */
    wy_origin origin;
} wy_pool_trace;

wy_pool_trace wy_pool_trace_of(const wy_trace *trace, const wy_hardware *hardware);

/* The GPUs of the job that a trace recorded. */
static inline int64_t wy_trace_gpus_on(const wy_trace *trace, const wy_hardware *hardware)
{
    return trace->gpus ? trace->gpus : (int64_t)trace->nodes * hardware->gpus;
}
