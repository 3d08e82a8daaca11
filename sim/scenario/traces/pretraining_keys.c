#include "sim/scenario/traces/pretraining_keys.h"

#include <math.h>

#define SHAPE(field, kind) .name = #field, .offset = offsetof(wy_pretraining_keys, shape.field), .type = WY_KEY_##kind

const wy_section wy_pretraining_section = {
    sizeof(wy_pretraining_keys),
    (const wy_key[]){
        {SHAPE(step, DURATION), "The time of one step. The default is that of Llama 3.1 405B.", .min = 2,
         .max = WY_HOUR, .fallback = "6s"},
        {SHAPE(compute_share, FRACTION), "The share of a step that computes. The default is assumed.", .max = 1,
         .fallback = "0.8"},
        {SHAPE(compute, FRACTION), "A GPU's power then, as a share of its TDP. OLMo drew over 0.85.", .max = 1.5,
         .fallback = "0.9"},
        {SHAPE(exchange, FRACTION), "The same for the rest of the step. Published runs fall to 0.2 to 0.75.",
         .max = 1.5, .fallback = "0.3"},
        {SHAPE(startup, DURATION), "How long the nodes idle first. Most MLPerf runs of 405B take 4 to 10 min.",
         .max = WY_DAY, .fallback = "5min"},
        {SHAPE(jitter, FRACTION), "Each step's length strays by up to this share either way, by the seed.", .max = 0.9,
         .fallback = "0"},
        {0},
    },
    .is_switch = true};

enum { H100_TDP_W = 700 };

wy_trace *wy_pretraining_keys_trace(const wy_pretraining_keys *stated, wy_pretraining_job job, const char *name,
                                    int64_t seed, GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(job.node); i++) {
        const wy_yaml *key = wy_yaml_at(job.node, i);
        if (!g_strv_contains((const char *[]){"pretraining", "nodes", "gpus", "gpu_tdp_w", NULL}, key->key))
            return wy_fail_at(error, key, "%s is for a trace that is read from files; remove it beside pretraining",
                              key->key);
    }
    wy_pretraining shape = stated->shape;
    shape.seed = seed;
    wy_hardware hardware = {.gpu_tdp_w = isnan(job.gpu_tdp_w) ? H100_TDP_W : job.gpu_tdp_w};
    hardware.gpu_idle_w = WY_USUAL_GPU_IDLE_SHARE * hardware.gpu_tdp_w;
    int64_t nodes = MAX(job.nodes, 1);
    wy_trace *trace = wy_pretraining_trace(&shape, name, MAX(job.gpus, nodes), &hardware, error);
    if (trace)
        trace->nodes = (int)nodes;
    return trace;
}
