/* The time in which jobs held more GPUs than there were, or waited for power. */
#pragma once

#include "scheduler/dispatch.h"
#include "scheduler/running/failures.h"

/* Zeroed but for `can_overbook`, it has counted nothing. */
typedef struct {
    bool can_overbook; /* the nodes in service fall, or jobs start whether they fit or not */
    int64_t most_overbooked;
    wy_tick overbooked_ticks, bound_ticks;
} wy_shortages;

extern const wy_term wy_shortage_terms[];

/* The slow path of wy_count_shortages(). */
void wy_add_shortages(wy_shortages *shortages, const wy_dispatch *dispatch, const wy_failures *failures, wy_tick now);

/* Counts the time up to `now` as the last tick left things. A node under repair overbooks nothing: where it was shared,
 * the GPUs of its other jobs are taken as they come free. */
static inline void wy_count_shortages(wy_shortages *shortages, const wy_dispatch *dispatch, const wy_failures *failures,
                                      wy_tick now)
{
    if (shortages->can_overbook || dispatch->is_power_bound)
        wy_add_shortages(shortages, dispatch, failures, now);
}

/* Sets `fleet.overbooked_*`, and with a budget `power_budget.bound_hours`. */
void wy_report_shortages(const wy_shortages *shortages, const wy_dispatch *dispatch, bool is_as_run, wy_result *result);
