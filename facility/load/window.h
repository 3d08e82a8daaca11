/* A stretch of the period with every placement that touches it: the unit of work for both integrators. */
#pragma once

#include "scheduler/fleet.h"
#include "scheduler/placement.h"

/* Windows start on multiples of this (128 minutes), which is whole minutes and whole tiles of the 0.1 s pass. */
#define WY_BLOCK INT64_C(76800)
/* A window also has the placements of so many ticks before it, for the figures that look back. */
#define WY_HISTORY INT64_C(6144)

typedef struct {
    wy_tick from, to;
    wy_placements placements;
    wy_stairs overbooked_milliwatts; /* see overbooked.h; zeroed if there are none */
} wy_window;

/* Cuts the period into windows by the placements alone, so that results cannot depend on the number of threads. */
typedef struct {
    wy_placement_source *const *sources;
    size_t source_count;
    wy_tick at, end; /* the next window starts at `at`; before 0, the warm-up is still to be run */
    bool are_long;   /* which suits the minute integrator, and not the 0.1 s pass */
    wy_placements carried;
} wy_window_cutter;

/* Runs one block of the warm-up. Call it while `at` is before 0. */
bool wy_window_warm_up(wy_window_cutter *cutter, GError **error);
/* Fills `window`, reusing its memory. Call it after that, while `at` is before `end`. */
bool wy_window_next(wy_window_cutter *cutter, wy_window *window, GError **error);
