/* Spreads whole runs over threads, one run on a thread at a time. */
#pragma once

#include "sim/run/run.h"

typedef struct {
    int threads;
    wy_progress progress; /* is called on any of the threads, but on one at a time */
} wy_workers;

/* Does task number `index`, with the threads and the progress callback in `options`. */
typedef bool wy_task(size_t index, const wy_run_options *options, void *data, GError **error);

/* Starts the tasks from 0 to `count` - 1 in order, until one fails or the progress cancels. Of several failures it
 * reports that of the lowest index, so that the message does not depend on the threads. */
bool wy_workers_run(const wy_workers *workers, size_t count, wy_task *task, void *data, GError **error);

/* The site of `scenario` with --set seed=SEED. */
wy_site *wy_site_with_seed(const wy_scenario *scenario, int64_t seed, int threads, GError **error);

/* Simulates `scenario` as `wattyear run` would with --set seed=SEED. */
wy_result *wy_run_with_seed(const wy_scenario *scenario, int64_t seed, const wy_run_options *options, GError **error);

/* Fails if counting `seeds` seeds from the site's own would pass the highest valid seed. */
bool wy_check_seeds(const wy_site *site, size_t seeds, GError **error);
