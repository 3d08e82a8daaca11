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

bool wy_samples_init(wy_samples *samples, const wy_pool_trace *replay, double idle_w)
{
    const wy_trace *trace = replay->trace;
    const wy_tick tile = WY_TILE;
    int16_t *memory = g_try_new0(int16_t, trace->length + 6 * tile);
    if (!memory)
        return false;
    int16_t *played = memory + tile, *seam = played + trace->length + 2 * tile, *ending = seam + 2 * tile;
    double widest_w = MAX(replay->peak_w - idle_w, idle_w - replay->least_w);
    double unit_w = exp2(ceil(log2(MAX(widest_w, 1e-6) / INT16_MAX)));
    *samples = (wy_samples){trace, unit_w, played, seam, ending, memory};

    quantize(played, replay->samples, trace->length, replay->gain / unit_w, (replay->base_w - idle_w) / unit_w);
    wy_tick loop = trace->loop_to - trace->loop_from;
    for (wy_tick i = 0; i < tile; i++) {
        played[trace->length + i] = seam[i] = played[trace->loop_from + i % loop];
        seam[-1 - i] = played[trace->loop_to - 1 - i % loop];
        ending[-1 - i] = played[trace->length - 1 - i];
    }
    return true;
}

void wy_samples_clear(wy_samples *samples)
{
    g_free(samples->memory);
}

/* A tile of a job that never ends, from `elapsed` on, which is above -WY_TILE. */
static const int16_t *endless(const wy_samples *samples, wy_tick elapsed)
{
    const wy_trace *trace = samples->trace;
    wy_tick position = wy_trace_position(trace, elapsed);
    if (elapsed < trace->length || position + WY_TILE <= trace->loop_to)
        return samples->played + position;
    return samples->seam - (trace->loop_to - position);
}

const int16_t *wy_samples_tile(const wy_samples *samples, const wy_placement *placement, wy_tick from, int16_t *spare)
{
    wy_tick elapsed = from - placement->start + placement->offset;
    wy_tick first = MAX(placement->start - from, 0), end = MIN(placement->end - from, WY_TILE);
    if (first == 0 || placement->offset == 0) {
        if (end == WY_TILE)
            return endless(samples, elapsed);
        if (elapsed + end == samples->trace->length)
            return samples->ending - end;
    }
    memset(spare, 0, WY_TILE * sizeof *spare);
    memcpy(spare + first, endless(samples, elapsed + first), (size_t)(end - first) * sizeof *spare);
    return spare;
}
