/* Doing the runs of a sweep, or a share of them. */
#pragma once

#include "sim/studies/sweep/folder/run_store.h"

/* Every `count`-th run from the `index`-th, which counts from 0. Neighbours cost about the same, so shards do too. */
typedef struct {
    size_t index, count;
} wy_shard;

typedef struct {
    const wy_scenario *base;
    const wy_plan *plan; /* made from `base` */
    const wy_run_store *store;
    bool keeps_series;
} wy_sweep;

extern const wy_term wy_sweep_terms[];

/* The runs of `shard` that are missing or have failed, as size_t. The caller frees the list. */
GArray *wy_sweep_pending(const wy_sweep *sweep, wy_shard shard);

/* Does `runs`, and keeps each as it ends. A run that fails is kept as such, and the others go on. The sweep itself
 * fails if it is cancelled, if the folder takes no more, or if an input has changed since it was checked. */
bool wy_sweep_run(const wy_sweep *sweep, const GArray *runs, const wy_workers *workers, GError **error);

/* The provenance, with the counts of the shard's runs, and a warning for each of the first that failed. */
wy_result *wy_sweep_status(const wy_run_store *store, wy_shard shard);
