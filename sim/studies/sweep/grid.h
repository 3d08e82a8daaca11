/* The points of a sweep: every combination of the values of some keys. The last key changes fastest. */
#pragma once

#include "sim/scenario/scenario.h"

enum { WY_MOST_POINTS = 10000, WY_MOST_VARIED = 32 };

typedef struct {
    size_t key_count, points; /* without keys there is one point */
    char *keys[WY_MOST_VARIED];
    GPtrArray *values[WY_MOST_VARIED]; /* of char, each as YAML */
} wy_sweep_grid;

/* A grid without keys, and so with one point. */
wy_sweep_grid *wy_sweep_grid_new(void);
void wy_sweep_grid_free(wy_sweep_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_sweep_grid, wy_sweep_grid_free)

/* Adds KEY=A,B,C, where each of A, B and C is YAML or FROM:TO:STEP. Commas in brackets or quotes do not count. */
bool wy_sweep_grid_vary(wy_sweep_grid *grid, const char *argument, GError **error);
/* Adds a key, and a reference to its values, of which there is at least one. On failure, the caller puts the option or
 * file in front of the message. */
bool wy_sweep_grid_add(wy_sweep_grid *grid, const char *key, GPtrArray *values, GError **error);

/* The value, as YAML, that key number `key` has at `point`. */
const char *wy_sweep_grid_value(const wy_sweep_grid *grid, size_t point, size_t key);
/* "jobs.utilization=0.2, step=1h", or "the scenario" without keys. The caller frees it. */
char *wy_sweep_grid_point_name(const wy_sweep_grid *grid, size_t point);

/* A copy of `base` with the values of `point`. */
wy_scenario *wy_sweep_grid_scenario(const wy_sweep_grid *grid, size_t point, const wy_scenario *base, GError **error);
