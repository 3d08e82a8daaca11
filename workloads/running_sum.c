#include "workloads/running_sum.h"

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

bool wy_running_sum_init(wy_running_sum *sum, const wy_trace *trace, const float *samples, double gain, double base)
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
