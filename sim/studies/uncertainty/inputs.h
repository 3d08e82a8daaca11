/* The uncertain inputs of a scenario, and the runs that explore them.
 *
 * The first runs are probes, all on one seed: every input at its centre, and then each in turn at its ends or its other
 * choices. The draws follow, as a Latin hypercube: each input's distribution is cut into as many equally likely slices
 * as there are draws, and the slices' middles are shuffled. */
#pragma once

#include "sim/studies/sweep/grid.h"

enum { WY_LEAST_DRAWS = 2, WY_MOST_DRAWS = 10000, WY_USUAL_DRAWS = 200, WY_MOST_CHOICES = 100 };

typedef struct {
    const char *key;
    const wy_yaml *place;
    GPtrArray *choices;       /* of char, each as YAML; NULL for a range */
    double low, likely, high; /* `likely` is NAN if the range is uniform; a duration is in ticks */
    bool is_whole, is_duration;
    size_t first_probe, probes; /* the points at which only this input is off its centre */
} wy_uncertain_input;

typedef struct {
    wy_uncertain_input inputs[WY_MOST_VARIED];
    size_t count;
    size_t probes;  /* of all inputs, with the central one */
    wy_yaml *items; /* holds the keys and places */
} wy_uncertain;

/* Reads `uncertain` in the tree of a scenario. Fails if there is none. */
wy_uncertain *wy_uncertain_read(const wy_yaml *scenario, GError **error);
void wy_uncertain_free(wy_uncertain *uncertain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_uncertain, wy_uncertain_free)

/* The probes and `draws` draws, by the seed in the scenario's tree. The caller frees it. */
wy_sweep_grid *wy_uncertain_grid(const wy_uncertain *uncertain, const wy_yaml *scenario, size_t draws, GError **error);

/* Warns of each value in the scenario's tree that the draws replace, where the user is likely to have meant it. */
void wy_uncertain_warn(const wy_uncertain *uncertain, const wy_yaml *scenario, wy_result *result);
