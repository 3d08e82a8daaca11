/* A power budget that varies with windows, some of which become known only at short notice. Amounts are in mW. */
#pragma once

#include "core/calendar.h"
#include "core/stairs.h"

/* Stands for no budget, outside the windows of a scenario that has only windows: 1 TW. */
#define WY_UNBOUNDED_MILLIWATTS INT64_C(1000000000000000)

/* Hours that recur on the local calendar. */
typedef struct {
    wy_tick start, end;        /* they apply only between these, from the period's start */
    unsigned months, weekdays; /* the days on which they open: bit 1 is January, and bit 0 Monday */
    wy_tick opens, closes;     /* local times of day; they close on the next day if not after they open */
} wy_window_hours;

/* Stairs that are above zero within those hours. They reach `beyond` past the period's end. The caller clears them. */
wy_stairs wy_window_openings(const wy_period *period, const wy_window_hours *hours, wy_tick beyond);

typedef struct {
    int64_t milliwatts;
    wy_stairs open; /* above zero while it is */
    wy_tick notice; /* how long before each opening it becomes known; below zero if it is known from the start */
} wy_budget_window;

/* From the tick `at` on, the plan for [from, to) is `milliwatts`. */
typedef struct {
    wy_tick at, from, to;
    int64_t milliwatts;
} wy_budget_notice;

typedef struct {
    wy_stairs held;    /* the budget that holds in the end */
    wy_stairs planned; /* what is known from the start; the notices turn it into `held` */
    GArray *notices;   /* of wy_budget_notice, by `at` */
} wy_budget;

/* The lowest of the windows that are open, or `usual` while none is. Release it with wy_budget_clear(). */
wy_budget wy_budget_of(int64_t usual, const wy_budget_window *windows, size_t count);
void wy_budget_clear(wy_budget *budget);

/* Returns what is left at `tick` of a budget of `milliwatts`, and lowers `*until` to when that may next change. */
typedef int64_t wy_budget_rule(const void *data, wy_tick tick, int64_t milliwatts, wy_tick *until);

/* Puts the whole budget through a rule, but for the times at which it is unbounded. */
void wy_budget_apply(wy_budget *budget, wy_budget_rule *rule, const void *data);
