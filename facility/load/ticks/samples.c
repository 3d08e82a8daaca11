#include "facility/load/ticks/samples.h"

#include <math.h>
#include <string.h>

#include "core/simd.h"

WY_VECTORIZED static void quantize(int16_t *restrict out, const float *restrict in, wy_tick count, double gain,
                                   double base)
{
    for (wy_tick i = 0; i < count; i++) /* rounds by way of a positive number, which needs no call */
        out[i] = (int16_t)((int32_t)(gain * in[i] + base + 32768.5) - 32768);
}

size_t wy_samples_size(const wy_trace *trace)
{
    return (size_t)(trace->length + trace->length % 2) + 6 * (size_t)WY_TILE;
}

void wy_samples_init(wy_samples *samples, const wy_pool_trace *replay, double idle_w, int16_t *memory)
{
    const wy_trace *trace = replay->trace;
    const wy_tick tile = WY_TILE;
    int16_t *played = memory + tile, *seam = played + trace->length + 2 * tile, *ending = seam + 2 * tile;
    double widest_w = MAX(replay->peak_w - idle_w, idle_w - replay->least_w);
    double unit_w = exp2(ceil(log2(MAX(widest_w, 1e-6) / INT16_MAX)));
    *samples = (wy_samples){trace, unit_w, played, seam, ending};

    quantize(played, replay->samples, trace->length / trace->hold, replay->gain / unit_w,
             (replay->base_w - idle_w) / unit_w);
    for (wy_tick i = trace->hold > 1 ? trace->length / trace->hold : 0; i-- > 0;)
        for (wy_tick tick = (i + 1) * trace->hold; tick-- > i * trace->hold;)
            played[tick] = played[i];
    wy_tick loop = trace->loop_to - trace->loop_from;
    for (wy_tick i = 0; i < tile; i++) {
        played[trace->length + i] = seam[i] = played[trace->loop_from + i % loop];
        seam[-1 - i] = played[trace->loop_to - 1 - i % loop];
        ending[-1 - i] = played[trace->length - 1 - i];
    }
}

/* Of a job that never ends, from `elapsed` on, which is above -WY_TILE. */
static wy_sample_run endless(const wy_samples *samples, wy_tick elapsed)
{
    const wy_trace *trace = samples->trace;
    if (elapsed < trace->length)
        return (wy_sample_run){samples->played + elapsed, wy_steps(trace->length - elapsed, WY_TILE)};
    wy_tick position = wy_trace_position(trace, elapsed), left = trace->loop_to - position;
    return left >= WY_TILE ? (wy_sample_run){samples->played + position, left / WY_TILE}
                           : (wy_sample_run){samples->seam - left, 1};
}

wy_sample_run wy_samples_from(const wy_samples *samples, const wy_placement *placement, wy_tick from, int16_t *spare)
{
    wy_tick elapsed = from - placement->start + placement->offset;
    wy_tick first = MAX(placement->start - from, 0), end = MIN(placement->end - from, WY_TILE);
    if (first == 0 || placement->offset == 0) {
        if (end == WY_TILE) {
            wy_sample_run run = endless(samples, elapsed);
            return (wy_sample_run){run.first, MIN(run.tiles, (placement->end - from) / WY_TILE)};
        }
        if (elapsed + end == samples->trace->length)
            return (wy_sample_run){samples->ending - end, 1};
    }
    memset(spare, 0, WY_TILE * sizeof *spare);
    memcpy(spare + first, endless(samples, elapsed + first).first, (size_t)(end - first) * sizeof *spare);
    return (wy_sample_run){spare, 1};
}
