/* The names that Weights & Biases gives a GPU's power: system.gpu.0.powerWatts from its API, and
 * "RUN - system/gpu.0.powerWatts" in the export of a chart. A node that shares a run adds /l:LABEL. */
#pragma once

#include "core/error.h"

typedef struct {
    bool is_power;
    bool is_of_process; /* gpu.process.0 repeats gpu.0 while the run's own process uses it */
    bool is_extreme;    /* __MIN or __MAX, which a chart has beside each mean */
    int run_length;     /* of the run's name, with which it starts; or 0 */
    int label_at;       /* where the node's label starts; or 0 */
} wy_wandb_name;

/* All is false or 0 for any other name. */
wy_wandb_name wy_wandb_name_of(const char *name);
/* Whether the name is that of a GPU's own mean power. */
bool wy_is_wandb_gpu(const char *name);

/* The columns of power among a table's `names`, as a set of column_sets.h: those of its one run, or else those of the
 * `wanted` ones that are power. `lead` is that of the setting which a failure names. */
GArray *wy_wandb_guess_power(const char *lead, const char *const *names, GError **error);
GArray *wy_wandb_find_power(const char *const *names, const char *const *wanted, GError **error);
