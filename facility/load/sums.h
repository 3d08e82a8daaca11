/* Sums of a replay that are made beforehand, so that a job costs its minutes and not its ticks.
 * All are in W x ticks on one node. */
#pragma once

#include "workloads/hardware.h"
#include "workloads/running_sum.h"

/* Rows are padded with zeros to a multiple of this, so that adding a whole one needs no loop for a remainder. */
enum { WY_ROW_GRAIN = 8 };

typedef struct {
    /* The sum over a minute from each tick on, with nothing before the trace or after it. A row holds those that a job
     * meets one after another, so there is one for each of the 600 ticks of a minute on which a job can start. They
     * are floats, exact to 6e-8, because the time that a year takes is that of reading them. */
    const float *minutes;
    size_t row_length;
    wy_running_sum node, gpus, floor;
} wy_sums;

/* How many floats the minutes of a trace take. */
size_t wy_sums_size(const wy_trace *trace);

/* `minutes` is zeroed, and stays the caller's. False if memory ran out; clear it in either case. */
bool wy_sums_init(wy_sums *sums, const wy_pool_trace *replay, float *minutes);
void wy_sums_clear(wy_sums *sums);

/* The minute from `tick` on, which is above -600 and within the trace. The next minutes follow it. */
static inline const float *wy_sums_minute(const wy_sums *sums, wy_tick tick)
{
    uint32_t minute = WY_MINUTE, place = (uint32_t)(tick + WY_MINUTE - 1);
    return &sums->minutes[place % minute * sums->row_length + place / minute];
}
