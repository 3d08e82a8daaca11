/* Caps and floors on the power of GPUs, as traces that are derived from a pool trace.
 *
 * A tick in which a GPU would draw p, above the cap, runs at the cap, at the speed 1 - (1 - u)^exponent, where
 * u = (cap - idle) / (p - idle). A floor raises a GPU's power and changes no time. The rest of the node keeps its
 * power. The limits hold after the hardware's power_scale, which a placement applies to the derived trace.
 *
 * "Plain" ticks are those of the trace without a cap, and "played" ticks those of the clock. Both count from the
 * trace's start and go on through its loop. On a pool trace that no cap slows they are the same. */
#pragma once

#include "workloads/hardware.h"

/* The lowest cap that the law is used for: a twentieth of the way from idle to the TDP. */
static inline double wy_lowest_cap_w(const wy_hardware *hardware)
{
    return hardware->gpu_idle_w + (hardware->gpu_tdp_w - hardware->gpu_idle_w) / 20;
}

/* Whether the GPUs' part of the trace is known for each tick, which limits need. */
bool wy_can_limit(const wy_pool_trace *pool_trace);

/* What a node draws and how long it takes, under limits. */
typedef struct {
    double mean_w, peak_w;
    double stretch;      /* played / plain ticks over the loop */
    double most_stretch; /* the same of the slowest tick */
} wy_limited_levels;

/* The levels of what wy_pool_trace_limit() would give, without its memory. */
wy_limited_levels wy_limited_levels_of(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w);
/* The same, much sooner, with NAN for `mean_w` and `stretch`. */
wy_limited_levels wy_limited_peaks_of(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w);

/* Sets `*limited` to the pool trace under the hardware's limits and a further `cap_w`, which is INFINITY for none. It
 * starts from the plain trace, also if `pool_trace` is limited already, and borrows that. If no limit binds, it is the
 * plain pool trace, bit for bit, as it is without a GPU part. Otherwise it has its times, least, mean and peak, and
 * limited_samples.h adds the rest. Release it with wy_pool_trace_clear(). */
bool wy_pool_trace_limit(const wy_pool_trace *pool_trace, const wy_hardware *hardware, double cap_w,
                         wy_pool_trace *limited, GError **error);
/* Frees what a limited pool trace owns. It leaves a plain one alone. */
void wy_pool_trace_clear(wy_pool_trace *pool_trace);

/* How many ticks are played until so many plain ones have passed, and the reverse. Both are exact, while the samples of
 * a derived trace are fitted to whole ticks. */
double wy_played_ticks(const wy_pool_trace *pool_trace, double plain);
double wy_plain_ticks(const wy_pool_trace *pool_trace, double played);

/* The offset of a placement that goes on after so many plain ticks. */
int32_t wy_played_offset(const wy_pool_trace *pool_trace, double plain);

/* Returns the first played tick in [from, to) at which a limited pool trace draws `node_w` or more, or else the later
 * of those two. It needs no samples. `to` is at most the trace's length. */
wy_tick wy_limited_first_reach(const wy_pool_trace *limited, double node_w, wy_tick from, wy_tick to);

/* What a node that would draw a steady `node_w` draws on the hardware's floor, if all above idle is its GPUs'. */
double wy_floored_node_w(const wy_hardware *hardware, double node_w);
