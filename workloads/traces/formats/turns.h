/* How many GPUs take turns in the rows of an nvidia-smi log that has no index, as its times and readings show. */
#pragma once

#include "workloads/traces/power_log.h"

enum { WY_TURNS_SAMPLED = 4096 };

/* The log's first rows. It starts as zeros. */
typedef struct {
    int rows;
    int64_t times_us[WY_TURNS_SAMPLED];
    double powers_w[WY_TURNS_SAMPLED];
} wy_turns;

/* Notes a row. `power_w` is NAN if it is missing. */
void wy_turns_note(wy_turns *turns, int64_t time_us, double power_w);

/* Fails if the rows show another number of GPUs than they were read as, and warns if that was only assumed. */
bool wy_turns_check(const wy_turns *turns, int gpus, wy_power_log *log, GError **error);
