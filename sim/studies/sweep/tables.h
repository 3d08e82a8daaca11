/* From the records of a sweep to its tables. They are streamed, so memory does not grow with the runs. */
#pragma once

#include "sim/studies/sweep/folder/run_store.h"

/* Writes runs.csv, summary.csv and the sweep's result into its folder, and returns that result. Fails by naming the
 * missing runs; failed ones have empty rows. `shown` names the figures to show, or is NULL for the usual ones. */
wy_result *wy_sweep_merge(const wy_run_store *store, char *const *shown, GError **error);
