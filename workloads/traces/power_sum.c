#include "workloads/traces/power_sum.h"

#include <math.h>
#include <string.h>

#include "core/buffer.h"
#include "readers/time/timestamp.h"

#define TICK_US WY_MICROSECONDS_PER_TICK
/* An end this little past a tick is the noise of rounded times, not the start of another tick. */
#define NOISE_US 100
/* What is left of a power that has returned to zero, after the rounding of its changes. */
#define RESIDUE_W 1e-7

void wy_power_sum_clear(wy_power_sum *sum)
{
    g_clear_pointer(&sum->ticks, g_free);
}

static void add(wy_device_power *total, wy_device_power power, double share)
{
    total->all_w += power.all_w * share;
    total->gpu_w += power.gpu_w * share;
}

static bool extend(wy_power_sum *sum, size_t count)
{
    if (count <= sum->count)
        return true;
    if (!wy_reserve(&sum->ticks, &sum->capacity, count))
        return false;
    memset(sum->ticks + sum->count, 0, (count - sum->count) * sizeof *sum->ticks);
    sum->count = count;
    return true;
}

bool wy_power_sum_change(wy_power_sum *sum, int64_t time_us, wy_device_power change)
{
    sum->latest_us = MAX(sum->latest_us, time_us);
    if (time_us >= sum->to_us)
        return true;
    uint64_t since_us = (uint64_t)MAX(time_us - sum->origin_us, 0);
    size_t tick = since_us / TICK_US;
    if (!extend(sum, tick + 2))
        return false;
    double late = (double)(since_us % TICK_US) / TICK_US;
    add(&sum->ticks[tick], change, 1 - late);
    add(&sum->ticks[tick + 1], change, late);
    return true;
}

/* The reading counts from the start of its tick, so that the tick in which the span starts has every device in full. */
bool wy_power_sum_join(wy_power_sum *sum, int64_t time_us, wy_device_power power)
{
    if (sum->from_us == INT64_MIN)
        sum->origin_us = time_us;
    sum->from_us = MAX(sum->from_us, time_us);
    return wy_power_sum_change(sum, time_us - MAX(time_us - sum->origin_us, 0) % TICK_US, power);
}

bool wy_power_sum_close(wy_power_sum *sum)
{
    int64_t span_us = sum->to_us - sum->origin_us;
    size_t last = (size_t)(span_us / TICK_US);
    if (!extend(sum, last + 2))
        return false;
    wy_device_power total = {0};
    for (wy_device_power *tick = sum->ticks, *end = tick + last + 2; tick < end; *tick++ = total)
        add(&total, *tick, 1);

    /* Where nothing changes after the span, the mean of the last tick's part within it is known exactly. */
    double within = (double)(span_us % TICK_US) / TICK_US;
    if (within > 0 && sum->latest_us <= sum->to_us) {
        wy_device_power mean = {0};
        add(&mean, sum->ticks[last], 1 / within);
        add(&mean, sum->ticks[last + 1], 1 - 1 / within);
        sum->ticks[last] = mean;
    }
    return true;
}

/* The energy between two times from the origin, as the power that gives it in one tick. */
static wy_device_power energy(const wy_power_sum *sum, int64_t from_us, int64_t to_us)
{
    wy_device_power total = {0};
    for (int64_t tick = from_us / TICK_US; from_us < to_us; from_us = ++tick * TICK_US)
        add(&total, sum->ticks[tick], (double)(MIN(to_us, (tick + 1) * TICK_US) - from_us) / TICK_US);
    return total;
}

static float sample(double power_w)
{
    return power_w < RESIDUE_W ? 0 : (float)fmin(power_w, WY_MOST_TRACE_W);
}

wy_trace *wy_power_sum_cut(const wy_power_sum *sum, int64_t from_us, int64_t to_us, const char *name,
                           const char *source, bool has_gpu_part, GError **error)
{
    wy_trace *trace = wy_trace_new(name, source, wy_steps(to_us - from_us - NOISE_US, TICK_US), has_gpu_part, error);
    for (wy_tick tick = 0; trace && tick < trace->length; tick++) {
        int64_t start_us = from_us + tick * TICK_US, end_us = tick + 1 < trace->length ? start_us + TICK_US : to_us;
        wy_device_power mean = energy(sum, start_us - sum->origin_us, end_us - sum->origin_us);
        trace->power_w[tick] = sample(mean.all_w);
        if (has_gpu_part)
            trace->gpu_w[tick] = sample(fmin(mean.gpu_w, mean.all_w));
    }
    return trace;
}
