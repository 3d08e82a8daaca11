/* What a power log knows while it is open. */
#pragma once

#include "workloads/traces/gaps.h"
#include "workloads/traces/power_log.h"

typedef struct {
    char *name;
    wy_device_power weight;
    double spike_w;
    bool is_one_gpu;
    int64_t zeros;
    int64_t times, row_us;           /* of its rows, with a reading or without */
    int64_t readings, read_us, line; /* of those with one */
    int64_t first_read_us, first_line;
    double power_w;
} wy_logged_device;

/* A time for which a device has no reading. */
typedef struct {
    int64_t length_us, line;
    const char *device, *place;
} wy_longest_gap;

struct wy_power_log_work {
    wy_power_sum *sum;
    GArray *devices; /* of wy_logged_device */
    GHashTable *hosts;
    wy_histogram *gaps; /* between the rows of each device */
    wy_longest_gap longest;
    int64_t rows, last_us;
    bool has_gpu_sums;
};

/* Frees it. */
static inline void wy_power_log_work_free(struct wy_power_log_work *work)
{
    g_array_unref(work->devices);
    g_hash_table_unref(work->hosts);
    g_free(work->gaps);
    g_free(work);
}

/* Keeps the gap if it is the longest so far. */
static inline void wy_note_gap(struct wy_power_log_work *work, wy_longest_gap found)
{
    if (found.length_us > work->longest.length_us)
        work->longest = found;
}
