/* The folder of a sweep, which any number of processes on any number of machines may fill at once.
 *
 * No step waits for a lock. Each file is written under a temporary name and then renamed. The first plan to arrive
 * becomes the folder's, and two processes that do the same run write the same bytes. docs/how-to/sweeps.md describes
 * the layout. */
#pragma once

#include "output/folder/file_names.h"
#include "output/folder/staging.h"
#include "sim/studies/sweep/folder/record.h"

#define WY_PLAN_FILE "sweep.json"
#define WY_RUNS_FOLDER "runs"

typedef struct {
    char *path;
    wy_plan *plan;       /* as the folder has it */
    wy_staging *staging; /* NULL on a store that is only read */
} wy_run_store;

/* Begins `plan` in a folder, or joins it if it is there. With a NULL `path` the folder is a new one. Another sweep or
 * result there needs `force`, which removes only files that wattyear wrote. */
wy_run_store *wy_run_store_join(const char *path, const wy_plan *plan, bool force, GError **error);
/* Opens the sweep that a folder holds, to read its runs. */
wy_run_store *wy_run_store_open(const char *path, GError **error);
void wy_run_store_free(wy_run_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_run_store, wy_run_store_free)

/* Reads a run's record, which the caller frees; NULL if the run is still to be done. */
wy_record *wy_run_store_record(const wy_run_store *store, size_t run);
/* Whether the run has finished, and if `with_series`, has its own result folder too. */
bool wy_run_store_has(const wy_run_store *store, size_t run, bool with_series);

/* These save a run's record (of `result`, or if that is NULL, of `failure`), and its whole result with the series.
 * Several threads may call them at once. */
bool wy_run_store_save(const wy_run_store *store, size_t run, const wy_result *result, const char *failure,
                       GError **error);
bool wy_run_store_save_series(const wy_run_store *store, size_t run, const wy_result *result, GError **error);

/* Fails if the tables would replace a file of the user's, or a result that is not a sweep's. */
bool wy_run_store_check_table_names(const wy_run_store *store, GError **error);
