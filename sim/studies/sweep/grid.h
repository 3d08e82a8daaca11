/* The points of a sweep: every combination of the values of some keys. The last key changes fastest. In a
 * study of uncertainty they are a list instead, in which each key has a value for each point. */
#pragma once

#include "sim/scenario/scenario.h"

enum { WY_MOST_POINTS = 10000, WY_MOST_VARIED = 32 };

typedef struct {
    size_t key_count, points; /* without keys there is one point */
    char *keys[WY_MOST_VARIED];
    GPtrArray *values[WY_MOST_VARIED]; /* of char, each as YAML */
    /* Above 0 in a list, and set before its keys are added: so many of the first points share a seed, and are checked
     * beforehand. Each later one lies within them, and has a seed of its own. */
    size_t probes;
    wy_yaml *places[WY_MOST_VARIED]; /* owned; where a key's values were written, or NULL for the command line */
} wy_sweep_grid;

/* A grid without keys, and so with one point. */
wy_sweep_grid *wy_sweep_grid_new(void);
void wy_sweep_grid_free(wy_sweep_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_sweep_grid, wy_sweep_grid_free)

/* The grid of the values of --vary, which NULL ends; `arguments` itself may be NULL. Each is KEY=A,B,C, where A, B and
 * C are YAML or FROM:TO:STEP. Commas in brackets or quotes do not count. */
wy_sweep_grid *wy_sweep_grid_of(char *const *arguments, GError **error);
/* Adds one such argument. */
bool wy_sweep_grid_vary(wy_sweep_grid *grid, const char *argument, GError **error);
/* Fails if a sweep cannot have so many points. */
bool wy_sweep_has_room(double points, GError **error);
/* Adds a key, and a reference to its values, of which there is at least one. On failure, the caller puts the option or
 * file in front of the message. */
bool wy_sweep_grid_add(wy_sweep_grid *grid, const char *key, GPtrArray *values, GError **error);

/* The value, as YAML, that key number `key` has at `point`. */
const char *wy_sweep_grid_value(const wy_sweep_grid *grid, size_t point, size_t key);
/* "jobs.utilization=0.2, step=1h", or "the scenario" without keys. The caller frees it. */
char *wy_sweep_grid_point_name(const wy_sweep_grid *grid, size_t point);

/* A copy of `base` with the values of `point`. */
wy_scenario *wy_sweep_grid_scenario(const wy_sweep_grid *grid, size_t point, const wy_scenario *base, GError **error);

/* The heading of a figure's column beside the keys: its name, or result.NAME if a key has that. The caller frees it. */
char *wy_sweep_grid_heading(const wy_sweep_grid *grid, const char *figure);
/* Adds a column with the key's value at each point: of numbers, if all its values are. */
void wy_sweep_grid_put_column(const wy_sweep_grid *grid, size_t key, wy_frame *table);

/* Puts the point, or the place in a file of the key at fault, in front of a failure at that point. Returns false. */
bool wy_sweep_grid_fail_at(const wy_sweep_grid *grid, size_t point, GError **error);
