#include "workloads/running_sum.h"

#include <math.h>

/* Of the first `count` of WY_MARK_EVERY samples. It reads them all, as a loop of `count` would mispredict its end.
 * Separate lanes let the compiler use vectors while the order of the additions stays fixed. */
WY_VECTORIZED static double sum_after_mark(const float *samples, int count)
{
    enum { LANES = WY_MARK_EVERY / 4 };
    float kept[WY_MARK_EVERY];
    double lanes[LANES];
#pragma omp simd
    for (int i = 0; i < WY_MARK_EVERY; i++)
        kept[i] = samples[i] * (float)(i < count);
#pragma omp simd
    for (int i = 0; i < LANES; i++)
        lanes[i] = ((double)kept[i] + kept[i + LANES]) + ((double)kept[i + 2 * LANES] + kept[i + 3 * LANES]);
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

static double sum_before(const wy_running_sum *sum, wy_tick tick)
{
    wy_tick hold = sum->trace->hold, whole = wy_trace_sample_at(sum->trace, tick), mark = whole & -WY_MARK_EVERY;
    double samples = sum->marks[mark / WY_MARK_EVERY];
    if ((mark + WY_MARK_EVERY) * hold > sum->trace->length)
        while (mark < whole)
            samples += sum->samples[mark++];
    else if (mark < whole)
        samples += sum_after_mark(sum->samples + mark, (int)(whole - mark));
    samples *= (double)hold;
    if (tick > whole * hold)
        samples += (double)(tick - whole * hold) * sum->samples[whole];
    return sum->gain * samples + sum->base * (double)tick;
}

bool wy_running_sum_init(wy_running_sum *sum, const wy_trace *trace, const float *samples, double gain, double base)
{
    *sum = (wy_running_sum){trace, samples, gain, base, .total = NAN};
    if (!samples)
        return true;
    wy_tick marks = trace->length / trace->hold / WY_MARK_EVERY;
    sum->marks = g_try_new0(double, marks + 1);
    if (!sum->marks)
        return false;
    for (wy_tick i = 0; i < marks; i++)
        sum->marks[i + 1] = sum->marks[i] + sum_after_mark(samples + i * WY_MARK_EVERY, WY_MARK_EVERY);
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
