/* The running sum of gain x sample + base over a job, which may outlast its trace. */
#pragma once

#include "core/simd.h"
#include "workloads/traces/trace.h"

enum { WY_MARK_EVERY = 32 };

typedef struct {
    const wy_trace *trace;
    const float *samples; /* NULL if the power is unknown, and then every sum is NAN */
    double gain, base;
    double *marks; /* the sum of the samples before every WY_MARK_EVERY-th */
    double total, before_loop, loop;
} wy_running_sum;

/* It borrows the trace and the samples, and the caller frees `marks`. False if memory ran out. */
bool wy_running_sum_init(wy_running_sum *sum, const wy_trace *trace, const float *samples, double gain, double base);

/* Of the first `elapsed` ticks. */
double wy_running_sum_at(const wy_running_sum *sum, wy_tick elapsed);

/* Asks the processor for the memory that the sum of `elapsed` ticks, within the trace, will read. */
WY_INLINED void wy_running_sum_fetch(const wy_running_sum *sum, wy_tick elapsed)
{
    wy_tick index = wy_trace_sample_at(sum->trace, elapsed);
    const float *samples = sum->samples + (index & -WY_MARK_EVERY);
    __builtin_prefetch(&sum->marks[index / WY_MARK_EVERY]);
    __builtin_prefetch(samples);
    __builtin_prefetch(samples + WY_MARK_EVERY / 2);
    __builtin_prefetch(samples + WY_MARK_EVERY - 1);
}
