/* The folder of a sweep, which any number of processes on any number of machines may fill at once.
 *
 * No step waits for a lock. Each file is written aside and gets its name whole, the first plan to get its name is the
 * folder's, and two processes that do the same run write the same bytes. docs/sweeps.md describes the layout. */
#pragma once

#include "output/staging.h"
#include "sim/studies/sweep/folder/record.h"

#define WY_PLAN_FILE "sweep.json"
#define WY_RUNS_FOLDER "runs"
#define WY_RUNS_FILE "runs.csv"
#define WY_POINTS_FILE "summary.csv"

typedef struct {
    char *path;
    wy_plan *plan;       /* as the folder has it */
    wy_staging *staging; /* NULL on a shelf that is only read */
} wy_shelf;

/* Begins `plan` in a folder, or joins it if it is there. With a NULL `path` the folder is a new one. Another sweep or
 * result there needs `force`, which removes only files that wattyear wrote. */
wy_shelf *wy_shelf_join(const char *path, const wy_plan *plan, bool force, GError **error);
/* Opens the sweep that a folder holds, to read its runs. */
wy_shelf *wy_shelf_open(const char *path, GError **error);
void wy_shelf_free(wy_shelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_shelf, wy_shelf_free)

/* NULL if the run is still to be done. */
wy_record *wy_shelf_record(const wy_shelf *shelf, size_t run);
/* Whether the run has finished, and if `with_series`, has its own result folder too. */
bool wy_shelf_has(const wy_shelf *shelf, size_t run, bool with_series);

/* These keep a run's record, as wy_record_text() takes it, and its whole result. Threads may call them at once. */
bool wy_shelf_keep(const wy_shelf *shelf, size_t run, const wy_result *result, const char *failure, GError **error);
bool wy_shelf_keep_series(const wy_shelf *shelf, size_t run, const wy_result *result, GError **error);

/* Fails if the tables would replace a file of the user's, or a result that is not a sweep's. */
bool wy_shelf_takes_tables(const wy_shelf *shelf, GError **error);
