#include "facility/load/sums.h"

static size_t row_length(const wy_trace *trace)
{
    return (size_t)wy_steps(wy_steps(trace->length + WY_MINUTE - 1, WY_MINUTE), WY_ROW_GRAIN) * WY_ROW_GRAIN;
}

size_t wy_sums_size(const wy_trace *trace)
{
    return WY_MINUTE * row_length(trace);
}

/* Row r of column c ends with tick r of the trace's minute c. So it is the head of that minute and the tail of the one
 * before, and no sum is the small difference of two large ones. */
static void sum_minutes(float *minutes, size_t columns, const wy_pool_trace *replay)
{
    double tails[WY_MINUTE] = {0}, heads[WY_MINUTE];
    float block[WY_ROW_GRAIN][WY_MINUTE];
    for (size_t column = 0; column < columns; column++) {
        wy_tick from = (wy_tick)column * WY_MINUTE, count = CLAMP(replay->trace->length - from, 0, WY_MINUTE);
        double sum = 0;
        for (wy_tick row = 0; row < WY_MINUTE; row++) {
            sum += row < count ? replay->gain * replay->samples[from + row] + replay->base_w : 0;
            heads[row] = sum;
        }
        for (size_t row = 0; row < WY_MINUTE; row++) {
            block[column % WY_ROW_GRAIN][row] = (float)(tails[row] + heads[row]);
            tails[row] = sum - heads[row];
        }
        if ((column + 1) % WY_ROW_GRAIN)
            continue;
        for (size_t row = 0; row < WY_MINUTE; row++)
            for (size_t i = 0; i < WY_ROW_GRAIN; i++)
                minutes[row * columns + column + 1 - WY_ROW_GRAIN + i] = block[i][row];
    }
}

bool wy_sums_init(wy_sums *sums, const wy_pool_trace *replay, float *minutes)
{
    const wy_trace *trace = replay->trace;
    *sums = (wy_sums){minutes, row_length(trace)};
    sum_minutes(minutes, sums->row_length, replay);
    return wy_running_sum_init(&sums->node, trace, replay->samples, replay->gain, replay->base_w) &&
           wy_running_sum_init(&sums->gpus, trace, wy_trace_gpu_w(trace), replay->gpu_gain, 0) &&
           wy_running_sum_init(&sums->floor, trace, replay->floor_w, replay->gain, 0);
}

void wy_sums_clear(wy_sums *sums)
{
    g_free(sums->node.marks);
    g_free(sums->gpus.marks);
    g_free(sums->floor.marks);
}
