/* Pretraining as a few stated numbers give it: a start-up, then steps that compute and exchange in lockstep. */
#pragma once

#include "workloads/hardware.h"

typedef struct {
    wy_tick startup, step;
    double compute_share;     /* of each step */
    double compute, exchange; /* a GPU's power in the two parts of a step, as shares of its TDP */
    double jitter;            /* each step's length strays by up to this share, either way */
    int64_t seed;
} wy_pretraining;

/* The power of `gpus` GPUs like those of `hardware`, at the boundary WY_GPU: the start-up, then a loop of whole steps
 * that lasts an hour or more. Jitter changes neither the loop's length nor its mean. The caller frees it. */
wy_trace *wy_pretraining_trace(const wy_pretraining *shape, const char *name, int64_t gpus, const wy_hardware *hardware,
                               GError **error);

/* Sets `*pool_trace` to the shape on one node of `hardware`, which draws its idle power through the start-up.
 * `recorded` is the trace that jobs know it by. Returns the trace that plays, which the caller frees afterwards. */
wy_trace *wy_pretraining_on(const wy_pretraining *shape, const wy_trace *recorded, const wy_hardware *hardware,
                            wy_pool_trace *pool_trace, GError **error);
