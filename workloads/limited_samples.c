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

enum { NODE, GPUS, RAISED, PARTS };

/* Writes the plain ticks [from, to), fitted to the whole ticks nearest to where they play, which keeps their mean. Of
 * the `samples`, those of the GPUs and of the floor may be NULL. */
static void write_part(const wy_pool_trace *limited, wy_tick from, wy_tick to, float *const *samples, kept_power *kept)
{
    const sample_limits limits = limited->limited->limits;
    double begins = wy_played_ticks(limited, (double)from), ends = wy_played_ticks(limited, (double)to);
    double at = round(begins), last = round(ends), fit = (last - at) / (ends - begins);
    double begun[PARTS] = {0}; /* of the sample that `at` lies in */
    for (limited_run run; from < to; from = run.end) {
        run = run_at(&limits, from, to, kept);
        double until = run.end == to ? last : MIN(at + fit * run.stretch * (double)(run.end - from), last);
        wy_tick first = (wy_tick)at, end = (wy_tick)until;
        const float values[PARTS] = {run.node, run.gpus, run.raised};
        for (int part = 0; part < PARTS; part++) {
            if (!samples[part])
                continue;
            if (end == first) {
                begun[part] += values[part] * (until - at);
                continue;
            }
            samples[part][first] = (float)(begun[part] + values[part] * ((double)(first + 1) - at));
            for (wy_tick tick = first + 1; tick < end; tick++)
                samples[part][tick] = values[part];
            begun[part] = values[part] * (until - (double)end);
        }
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
    float *const samples[PARTS] = {memory, self->trace.gpu_w, floor_w};
    kept_power kept[KEPT_POWERS] = {0};
    write_part(limited, 0, plain->loop_from, samples, kept);
    write_part(limited, plain->loop_from, plain->loop_to, samples, kept);
    write_part(limited, plain->loop_to, plain->length, samples, kept);

    double mean_w = limited->mean_w, peak_w = limited->peak_w; /* which are exact, and not fitted to ticks */
    wy_pool_trace_measure(limited, hardware);
    limited->mean_w = mean_w;
    limited->peak_w = peak_w;
}
