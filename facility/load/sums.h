/* Sums of a replay that are made beforehand, so that a job costs its minutes and not its ticks.
 * All are in W x ticks on one node. */
#pragma once

#include "workloads/hardware.h"
#include "workloads/running_sum.h"

/* Minutes are added a grain at a time, from a multiple of WY_ROW_ALIGNMENT on. */
enum { WY_ROW_GRAIN = 16, WY_ROW_ALIGNMENT = 8 };

typedef struct {
    /* The sum over a minute from each sample on, with nothing before the trace or after it. A row holds those that a
     * job meets one after another, so there is one for each sample of a minute. Enough zeros lie around each row to add
     * it in whole grains. They are floats, exact to 6e-8, because the time that a year takes is that of reading them.
     */
    const float *minutes;
    size_t row_length, row_stride;
    wy_running_sum node, gpus, floor;
} wy_sums;

/* How many floats the minutes of a trace take. */
size_t wy_sums_size(const wy_trace *trace);

/* `minutes` is zeroed, and stays the caller's. False if memory ran out; clear it in either case. */
bool wy_sums_init(wy_sums *sums, const wy_pool_trace *replay, float *minutes);
void wy_sums_clear(wy_sums *sums);

/* The minutes that follow one another from some tick on. Between two samples they are a blend of two rows. */
typedef struct {
    const float *first, *second;
    double second_share; /* if it is 0, the second row means nothing */
} wy_minute_rows;

/* From `tick` on, which is above -600 and within the trace. */
static inline wy_minute_rows wy_sums_rows(const wy_sums *sums, wy_tick tick)
{
    uint32_t minute = WY_MINUTE, hold = (uint32_t)sums->node.trace->hold, place = (uint32_t)(tick + WY_MINUTE);
    const float *column = sums->minutes + place / minute;
    if (hold == 1)
        return (wy_minute_rows){column + place % minute * sums->row_stride, column};
    uint32_t row = place % minute / hold, beyond = place % minute % hold;
    return (wy_minute_rows){column + row * sums->row_stride,
                            (row + 1) * hold < minute ? column + (row + 1) * sums->row_stride : column + 1,
                            (double)beyond / hold};
}

/* The minutes do not fit the nearest caches, so those of a job are asked for while one so far before it is added. */
enum { WY_FETCH_AHEAD = 8 };

/* Asks the processor for `count` minutes from `tick` on. */
WY_INLINED void wy_sums_fetch(const wy_sums *sums, wy_tick tick, size_t count)
{
    enum { FLOATS_IN_A_LINE = 16, MOST = 256 };
    const float *row = wy_sums_rows(sums, tick).first;
    for (size_t i = 0; i < MIN(count, MOST) + FLOATS_IN_A_LINE - 1; i += FLOATS_IN_A_LINE)
        __builtin_prefetch(row + i);
}

/* A trace that is a loop of one minute, as a serving instance plays, has its total in any minute. */
static inline bool wy_repeats_each_minute(const wy_trace *trace)
{
    return trace->length == WY_MINUTE && trace->loop_to - trace->loop_from == WY_MINUTE;
}

/* The running sums after so many ticks. */
typedef struct {
    const wy_sums *sums;
    wy_tick elapsed;
    double node, gpus;
} wy_sums_point;

/* Jobs save at the same few points of their traces, and a piece ends where the next begins, so the last points that
 * were asked for are kept. Zeroed, it is empty. */
enum { WY_RECENT_BITS = 9 };
typedef struct {
    wy_sums_point points[1 << WY_RECENT_BITS];
} wy_recent_sums;

/* The point stays valid until the next call. */
static inline const wy_sums_point *wy_sums_at(const wy_sums *sums, wy_tick elapsed, wy_recent_sums *recent)
{
    uint64_t hash = ((uintptr_t)sums + (uint64_t)elapsed) * UINT64_C(0x9e3779b97f4a7c15);
    wy_sums_point *point = &recent->points[hash >> (64 - WY_RECENT_BITS)];
    if (point->sums != sums || point->elapsed != elapsed)
        *point = (wy_sums_point){sums, elapsed, wy_running_sum_at(&sums->node, elapsed),
                                 wy_running_sum_at(&sums->gpus, elapsed)};
    return point;
}

/* Adds `weight` x the ticks [from, to) of a job, which has played t + shift ticks at tick t, to each minute's `energy`.
 */
void wy_sums_add(const wy_sums *sums, double *energy, wy_tick from, wy_tick to, wy_tick shift, double weight,
                 wy_recent_sums *recent);
