/* How far a load passed its power budget. */
#pragma once

#include "core/result.h"
#include "core/stairs.h"
#include "facility/load/tick_sink.h"

extern const wy_term wy_excess_terms[];

typedef struct {
    wy_tick ticks;
    double peak_kw, kw_ticks;
} wy_excess;

/* Of the one-minute means `kw` over a period of `length` ticks, each against its minute's mean budget. */
wy_excess wy_excess_of_minutes(const double *kw, wy_tick length, const wy_stairs *budget_milliwatts);

/* A sink that holds each tick against a budget, and hands the ticks on. */
typedef struct {
    wy_tick_sink sink;
    wy_tick_sink *next; /* may be NULL */
    const wy_stairs *budget_milliwatts;
    wy_excess found; /* so far. Its bits do not depend on the threads */
} wy_excess_sink;

/* It borrows both. */
wy_excess_sink wy_excess_sink_of(const wy_stairs *budget_milliwatts, wy_tick_sink *next);

/* Sets `power_budget.excess_*`, each to the greater of the two. */
void wy_report_excess(wy_excess minutes, wy_excess ticks, wy_result *result);
