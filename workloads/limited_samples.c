#include "workloads/limited_samples.h"

#include "workloads/limited_runs.h"

static bool has_gpu_part(const wy_limited *self)
{
    return self->plain.trace->gpu_w && self->trace.boundary != WY_GPU;
}

size_t wy_limited_size(const wy_pool_trace *limited)
{
    const wy_limited *self = limited->limited;
    return self ? (size_t)self->trace.length * (1 + (size_t)has_gpu_part(self) + (self->limits.floor > 0)) : 0;
}

/* Adds `value` over the span [from, to) of samples, which may begin and end within one. */
static void spread(float *samples, double from, double to, float value)
{
    wy_tick first = (wy_tick)from, last = (wy_tick)to;
    if (!samples || from >= to)
        return;
    samples[first] += (float)(value * (MIN(to, (double)first + 1) - from));
    for (wy_tick tick = first + 1; tick < last; tick++)
        samples[tick] = value;
    if (last > first && (double)last < to)
        samples[last] = (float)(value * (to - (double)last));
}

/* Writes the plain ticks [from, to), fitted to the whole ticks nearest to where they play, which keeps their mean. */
static void write_part(const wy_pool_trace *limited, wy_tick from, wy_tick to, float *floor_w)
{
    const wy_limited *self = limited->limited;
    double begins = wy_played_ticks(limited, (double)from), ends = wy_played_ticks(limited, (double)to);
    double at = round(begins), last = round(ends), fit = (last - at) / (ends - begins);
    kept_stretch kept[1 << KEPT_BITS] = {0};
    for (limited_run run; from < to; from = run.end) {
        run = run_at(&self->limits, from, to, kept);
        double until = run.end == to ? last : MIN(at + fit * run.stretch * (double)(run.end - from), last);
        spread(self->trace.power_w, at, until, run.node);
        spread(self->trace.gpu_w, at, until, run.gpus);
        spread(floor_w, at, until, run.raised);
        at = until;
    }
}

void wy_limited_write(wy_pool_trace *limited, const wy_hardware *hardware, float *memory)
{
    wy_limited *self = limited->limited;
    if (!self)
        return;
    wy_tick length = self->trace.length;
    float *floor_w = self->limits.floor > 0 ? memory + length * (1 + has_gpu_part(self)) : NULL;
    limited->samples = self->trace.power_w = memory;
    self->trace.gpu_w = has_gpu_part(self) ? memory + length : NULL;
    limited->floor_w = floor_w;
    const wy_trace *plain = self->plain.trace;
    write_part(limited, 0, plain->loop_from, floor_w);
    write_part(limited, plain->loop_from, plain->loop_to, floor_w);
    write_part(limited, plain->loop_to, plain->length, floor_w);

    double mean_w = limited->mean_w, peak_w = limited->peak_w; /* which are exact, and not fitted to ticks */
    wy_pool_trace_measure(limited, hardware);
    limited->mean_w = mean_w;
    limited->peak_w = peak_w;
}
