/* The summed power of many devices, tick by tick. A reading holds until the device's next one. Readings may come in any
 * order, each at a constant cost, and none is kept: memory grows only with the span. Times are in microseconds. */
#pragma once

#include "workloads/traces/trace.h"

#define WY_MICROSECONDS_PER_SECOND 1e6

typedef struct {
    double all_w, gpu_w;
} wy_device_power;

/* Start it as WY_EMPTY_POWER_SUM. */
typedef struct {
    int64_t from_us, to_us; /* the span that all devices share */
    int64_t origin_us;      /* where tick 0 starts: the first reading that came */
    int64_t latest_us;      /* the latest reading */
    wy_device_power *ticks; /* how much each tick's mean exceeds that of the one before; once closed, the mean */
    size_t count, capacity;
} wy_power_sum;

#define WY_EMPTY_POWER_SUM ((wy_power_sum){INT64_MIN, INT64_MAX, .latest_us = INT64_MIN})

void wy_power_sum_clear(wy_power_sum *meter);

/* A device's first reading, before which the shared span cannot start. These are false if memory ran out. */
bool wy_power_sum_join(wy_power_sum *meter, int64_t time_us, wy_device_power draw);
/* A later reading, as the change from the device's last. */
bool wy_power_sum_change(wy_power_sum *meter, int64_t time_us, wy_device_power change);
/* Ends the readings, once `to_us` has been lowered to the end of the shared span. */
bool wy_power_sum_close(wy_power_sum *meter);

/* A trace, as from wy_trace_new, with the energy of a part of a closed meter's span. Its length is that part's rounded
 * up to a tick, so the last tick may be diluted. */
wy_trace *wy_power_sum_cut(const wy_power_sum *meter, int64_t from_us, int64_t to_us, const char *name,
                           const char *source, bool has_gpu_part, GError **error);
