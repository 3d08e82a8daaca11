/* Private to limits.c and limited_samples.c: a trace under limits, read as runs of like ticks. */
#pragma once

#include <math.h>
#include <string.h>

#include "workloads/limits.h"

/* The limits of one GPU, in the unit of the samples, which are for all the GPUs of the recording. */
typedef struct {
    const wy_trace *trace;
    const float *node, *gpus; /* the plain samples; the GPUs draw `gpus` - `rest` */
    double rest, cap, floor, idle, exponent;
    bool slows; /* a cap binds, and the trace is of work that takes longer under it */
} sample_limits;

struct wy_limited {
    wy_pool_trace plain;
    sample_limits limits;
    wy_trace trace; /* the derived one, which borrows all that it points to */
    double *marks;                   /* the ticks played before every few plain ones */
    double total, before_loop, loop; /* played ticks */
};

/* Plain ticks in a row that are all alike, under the limits. Traces are mostly such runs, so the law is seldom
 * evaluated. */
typedef struct {
    wy_tick end;
    double stretch;
    float node, gpus, raised; /* `raised` is what the floor adds */
} limited_run;

/* A trace comes back to the same powers with each of its steps, so a pass over it keeps the last stretches. */
enum { KEPT_BITS = 10 };
typedef struct {
    double wanted, stretch; /* zeroed, it has none */
} kept_stretch;

/* Of a tick that the cap slows. `kept` is NULL, or has 1 << KEPT_BITS entries. */
static inline double stretch_of(const sample_limits *limits, double wanted, kept_stretch *kept)
{
    uint64_t bits;
    memcpy(&bits, &wanted, sizeof bits);
    kept_stretch *own = kept ? &kept[bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KEPT_BITS)] : &(kept_stretch){0};
    if (own->wanted != wanted || own->stretch == 0) {
        double lost = pow(1 - (limits->cap - limits->idle) / (wanted - limits->idle), limits->exponent);
        *own = (kept_stretch){wanted, 1 / (1 - lost)};
    }
    return own->stretch;
}

/* The run that starts at `tick`, up to `end` at most. */
static inline limited_run run_at(const sample_limits *limits, wy_tick tick, wy_tick end, kept_stretch *kept)
{
    wy_tick hold = limits->trace->hold, first = wy_trace_sample_at(limits->trace, tick), last = first + 1;
    while (last * hold < end && limits->gpus[last] == limits->gpus[first] && limits->node[last] == limits->node[first])
        last++;
    double wanted = limits->gpus[first] - limits->rest, drawn = CLAMP(wanted, limits->floor, limits->cap);
    double stretch = limits->slows && wanted > drawn ? stretch_of(limits, wanted, kept) : 1;
    return (limited_run){MIN(last * hold, end), stretch, (float)(limits->node[first] - wanted + drawn), (float)drawn,
                         (float)MAX(drawn - wanted, 0)};
}
