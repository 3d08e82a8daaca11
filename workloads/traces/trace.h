/* A trace: the power of one whole job, tick by tick. */
#pragma once

#include "core/clock.h"

/* What a power figure includes, from narrow to wide. */
typedef enum { WY_BOUNDARY_UNSTATED = -1, WY_GPU, WY_GPU_CPU, WY_WALL } wy_boundary;
/* "gpu", "gpu+cpu", "wall", NULL */
extern const char *const wy_boundary_names[];

typedef enum { WY_MEASURED, WY_MODELED, WY_HYPOTHETICAL } wy_origin;
/* "measured", "modeled", "hypothetical", NULL */
extern const char *const wy_origin_names[];

#define WY_LONGEST_TRACE (31 * WY_DAY)
/* No reading is higher, which keeps every sum finite. */
#define WY_MOST_TRACE_W 1e12

/* A trace owns its strings and samples. Once loaded it does not change, so threads may share it. */
typedef struct {
    char *name;
    char *workload; /* the family that breakdowns count it under; the name of a user's trace */
    char *source;   /* a path or a citation */
    wy_origin origin;
    wy_boundary boundary;
    int nodes;
    int gpus;          /* of the whole job; 0 if its nodes are like those of the pool that runs it */
    double gpu_tdp_w;  /* of the GPUs that it was taken on; NAN if unknown */
    double rate_per_s; /* the requests that an inference run was offered; NAN for any other trace */
    wy_tick length;
    wy_tick loop_from, loop_to; /* the steady part, which a longer job repeats after playing the whole trace */
    wy_tick hold;               /* the ticks that each sample lasts: 1, until wy_trace_compact() */
    float *power_w;             /* the mean over each of those, for all nodes together */
    float *gpu_w;               /* the GPUs' part of that; NULL if unknown, or if the boundary is WY_GPU */
    bool is_level;              /* it is no recording, but the flat line that jobs without one scale */
    double rest_w;              /* without gpu_w, a steady part that caps take not to be the GPUs'; NAN if unknown */
    bool keeps_pace;            /* it is no work to be got through, so a cap lowers it without slowing it */
} wy_trace;

/* A measured one-node trace at WY_GPU_CPU that loops whole, with zeroed samples, and `gpu_w` only if `has_gpu_part`.
 * Fails if `length` is not from 1 to WY_LONGEST_TRACE; the message names `source`. */
wy_trace *wy_trace_new(const char *name, const char *source, wy_tick length, bool has_gpu_part, GError **error);
/* A level: a minute of ones, which wy_pool_trace_of gives a power. */
wy_trace *wy_trace_new_level(const char *name, const char *workload, GError **error);
void wy_trace_free(wy_trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_trace, wy_trace_free)

/* If the power only changes every so many ticks, as between slow readings, keeps one sample for each such `hold`. That
 * then divides the length and a minute. */
void wy_trace_compact(wy_trace *trace);

/* The index of the sample at `tick`. */
static inline wy_tick wy_trace_sample_at(const wy_trace *trace, wy_tick tick)
{
    return trace->hold == 1 ? tick : tick / trace->hold;
}

/* The memory that its samples take. */
static inline size_t wy_trace_bytes(const wy_trace *trace)
{
    return (size_t)(trace->length / trace->hold) * sizeof(float) * (trace->gpu_w ? 2 : 1);
}

/* The GPUs' power, or NULL if it is unknown. */
static inline const float *wy_trace_gpu_w(const wy_trace *trace)
{
    return trace->boundary == WY_GPU ? trace->power_w : trace->gpu_w;
}

/* The tick of the trace that plays `elapsed` ticks after it began. */
static inline wy_tick wy_trace_position(const wy_trace *trace, wy_tick elapsed)
{
    if (elapsed < trace->length)
        return elapsed;
    return trace->loop_from + (elapsed - trace->length) % (trace->loop_to - trace->loop_from);
}

/* Sets the loop to what lies between the start-up and the tail, as told from the power. */
void wy_trace_loop_steady_part(wy_trace *trace);

typedef struct {
    double least, mean, most;
} wy_sample_range;

/* Of `count` samples, at least one. */
wy_sample_range wy_sample_range_of(const float *samples, wy_tick count);
/* Of the ticks [from, to), at least one, of `samples`, which are laid out as the trace's own. */
wy_sample_range wy_trace_range(const wy_trace *trace, const float *samples, wy_tick from, wy_tick to);
