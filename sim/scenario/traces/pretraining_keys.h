/* The keys under `traces.NAME.pretraining`. */
#pragma once

#include "core/keys/keys.h"
#include "workloads/profiles/pretraining.h"

/* Binding it gives a wy_pretraining_keys. */
extern const wy_section wy_pretraining_section;

typedef struct wy_pretraining_keys {
    const wy_yaml *node;
    wy_pretraining shape; /* without its seed */
} wy_pretraining_keys;

/* What stands beside `pretraining` in a bound `traces.NAME`, whose node is `node`. */
typedef struct {
    const wy_yaml *node;
    int64_t nodes, gpus; /* WY_UNSET for one node, with one GPU each */
    double gpu_tdp_w;    /* NAN for an H100's */
} wy_pretraining_job;

/* The trace of such a job, which the caller frees. Fails if a key beside `pretraining` is one for reading files. */
wy_trace *wy_pretraining_keys_trace(const wy_pretraining_keys *stated, wy_pretraining_job job, const char *name,
                                    int64_t seed, GError **error);
