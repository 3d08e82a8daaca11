/* A power budget that varies with the local calendar. */
#pragma once

#include "core/calendar.h"
#include "core/stairs.h"

typedef struct {
    int64_t milliwatts;
    wy_tick start, end;        /* it applies only between these, from the period's start */
    unsigned months, weekdays; /* the days on which it opens: bit 1 is January, and bit 0 Monday */
    wy_tick opens, closes;     /* local times of day; it closes on the next day if not after it opens */
} wy_budget_window;

/* The budget over time, in mW: the lowest of the windows that are open, or `usual` while none is. It reaches far enough
 * past the period's end for the last jobs to plan on. The caller clears it. */
wy_stairs wy_budget_stairs(const wy_period *period, int64_t usual, const wy_budget_window *windows, size_t count);
