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
    wy_trace trace;                  /* the derived one, which borrows all that it points to */
    double *marks;                   /* the ticks played before every few plain ones */
    double total, before_loop, loop; /* played ticks */
    double least;                    /* of the node, in the unit of the samples */
};

/* Plain ticks in a row that are all alike, under the limits. */
typedef struct {
    wy_tick end;
    double stretch;
    float node, gpus, raised; /* `raised` is what the floor adds */
} limited_run;

/* The law needs a power of a share for most ticks, and pow() would be most of its time. So that is taken of the share's
 * first bits, which a pass over a trace keeps, and a series does the rest, to 1e-9 or better. */
enum { ROUNDED_BITS = 44, KEPT_POWERS = 2048 };
typedef struct {
    double share, power; /* zeroed, it is that of zero */
} kept_power;

/* Of a tick that the cap slows. `kept` is NULL, or has KEPT_POWERS entries. */
static inline double stretch_of(const sample_limits *limits, double wanted, kept_power *kept)
{
    double share = (wanted - limits->cap) / (wanted - limits->idle), rounded, e = limits->exponent;
    uint64_t bits;
    memcpy(&bits, &share, sizeof bits);
    bits = bits >> ROUNDED_BITS << ROUNDED_BITS;
    memcpy(&rounded, &bits, sizeof bits);
    kept_power *own = kept ? &kept[(bits >> ROUNDED_BITS) % KEPT_POWERS] : &(kept_power){0};
    if (own->share != rounded)
        *own = (kept_power){rounded, pow(rounded, e)};
    double x = (share - rounded) / rounded;
    return 1 / (1 - own->power * (1 + e * x * (1 + (e - 1) / 2 * x * (1 + (e - 2) / 3 * x * (1 + (e - 3) / 4 * x)))));
}

/* The run that starts at `tick`, up to `end` at most. */
static inline limited_run run_at(const sample_limits *limits, wy_tick tick, wy_tick end, kept_power *kept)
{
    wy_tick hold = limits->trace->hold, first = wy_trace_sample_at(limits->trace, tick), last = first + 1;
    while (last * hold < end && limits->gpus[last] == limits->gpus[first] && limits->node[last] == limits->node[first])
        last++;
    double wanted = limits->gpus[first] - limits->rest, drawn = CLAMP(wanted, limits->floor, limits->cap);
    double stretch = limits->slows && wanted > drawn ? stretch_of(limits, wanted, kept) : 1;
    return (limited_run){MIN(last * hold, end), stretch, (float)(limits->node[first] - wanted + drawn), (float)drawn,
                         (float)MAX(drawn - wanted, 0)};
}
