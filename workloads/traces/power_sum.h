/* The summed power of many devices, tick by tick. A reading holds until the device's next one. Readings may come in any
 * order, each at a constant cost, and none is kept: memory grows only with the span. Times are in microseconds. */
#pragma once

#include "workloads/traces/trace.h"

#define WY_MICROSECONDS_PER_SECOND 1e6

typedef struct {
    double all_w, gpu_w;
} wy_device_power;

/* Initialize it with WY_EMPTY_POWER_SUM. The functions that return a bool return false if memory ran out. */
typedef struct {
    int64_t from_us, to_us; /* the span that all devices share */
    int64_t origin_us;      /* where tick 0 starts: the first reading that came */
    int64_t latest_us;      /* the latest reading */
    wy_device_power *ticks; /* how much each tick's mean exceeds that of the one before; once closed, the mean */
    size_t count, capacity;
} wy_power_sum;

#define WY_EMPTY_POWER_SUM ((wy_power_sum){INT64_MIN, INT64_MAX, .latest_us = INT64_MIN})

void wy_power_sum_clear(wy_power_sum *sum);

/* Adds a device's first reading. The shared span then starts no earlier than `time_us`. */
bool wy_power_sum_join(wy_power_sum *sum, int64_t time_us, wy_device_power power);
/* Adds a later reading, given as its change from that device's previous one. */
bool wy_power_sum_change(wy_power_sum *sum, int64_t time_us, wy_device_power change);
/* Ends the readings, once `to_us` has been lowered to the end of the shared span. */
bool wy_power_sum_close(wy_power_sum *sum);

/* A new trace, as from wy_trace_new, of [from_us, to_us) within the span of a closed sum. It keeps the energy and
 * rounds the length up to a tick, so its last sample may be low. */
wy_trace *wy_power_sum_cut(const wy_power_sum *sum, int64_t from_us, int64_t to_us, const char *name,
                           const char *source, bool has_gpu_part, GError **error);
