#include "facility/load/sums.h"

#include <math.h>

enum { MARK_EVERY = 64 };

/* Separate lanes let the compiler use vectors while the order of the additions stays fixed. */
static double sum_between_marks(const float *samples)
{
    enum { LANES = 8 };
    double lanes[LANES] = {0}, sum = 0;
    for (int i = 0; i < MARK_EVERY; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += samples[i + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static double sum_before(const wy_running_sum *sum, wy_tick tick)
{
    double samples = sum->marks[tick / MARK_EVERY];
    for (wy_tick i = tick - tick % MARK_EVERY; i < tick; i++)
        samples += sum->samples[i];
    return sum->gain * samples + sum->base * (double)tick;
}

static bool init_running_sum(wy_running_sum *sum, const wy_trace *trace, const float *samples, double gain, double base)
{
    *sum = (wy_running_sum){trace, samples, gain, base, .total = NAN};
    if (!samples)
        return true;
    sum->marks = g_try_new0(double, trace->length / MARK_EVERY + 1);
    if (!sum->marks)
        return false;
    for (wy_tick i = 0; i < trace->length / MARK_EVERY; i++)
        sum->marks[i + 1] = sum->marks[i] + sum_between_marks(samples + i * MARK_EVERY);
    sum->total = sum_before(sum, trace->length);
    sum->before_loop = sum_before(sum, trace->loop_from);
    sum->loop = sum_before(sum, trace->loop_to) - sum->before_loop;
    return true;
}

double wy_running_sum_at(const wy_running_sum *sum, wy_tick elapsed)
{
    const wy_trace *trace = sum->trace;
    if (!sum->samples || elapsed == trace->length)
        return sum->total;
    if (elapsed < trace->length)
        return sum_before(sum, elapsed);
    wy_tick loops = (elapsed - trace->length) / (trace->loop_to - trace->loop_from);
    return sum->total + (double)loops * sum->loop +
           (sum_before(sum, wy_trace_position(trace, elapsed)) - sum->before_loop);
}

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
    return init_running_sum(&sums->node, trace, replay->samples, replay->gain, replay->base_w) &&
           init_running_sum(&sums->gpus, trace, wy_trace_gpu_w(trace), replay->gpu_gain, 0);
}

void wy_sums_clear(wy_sums *sums)
{
    g_free(sums->node.marks);
    g_free(sums->gpus.marks);
}
