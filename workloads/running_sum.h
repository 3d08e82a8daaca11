/* The running sum of gain x sample + base over a job, which may outlast its trace. */
#pragma once

#include "workloads/traces/trace.h"

typedef struct {
    const wy_trace *trace;
    const float *samples; /* NULL if the power is unknown, and then every sum is NAN */
    double gain, base;
    double *marks; /* the sum of the samples before every 64th */
    double total, before_loop, loop;
} wy_running_sum;

/* It borrows the trace and the samples, and the caller frees `marks`. False if memory ran out. */
bool wy_running_sum_init(wy_running_sum *sum, const wy_trace *trace, const float *samples, double gain, double base);

/* Of the first `elapsed` ticks. */
double wy_running_sum_at(const wy_running_sum *sum, wy_tick elapsed);
