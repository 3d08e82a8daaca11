/* Runs a site: wires its jobs, scheduler and load together, and gathers the result. */
#pragma once

#include "facility/load/load.h"
#include "output/csv.h"
#include "sim/scenario/site.h"

typedef struct {
    int threads; /* at least one */
    wy_progress progress;
    wy_csv *jobs_csv;   /* receives a row for each job, unless NULL */
    wy_csv *meters_csv; /* with a plant, receives its meters' readings for each step, unless NULL */
} wy_run_options;

enum { WY_MOST_THREADS = 1024 };

/* `wanted` within the limit, or if that is not above zero, as many as OpenMP offers and Slurm has allocated. */
int wy_threads(int wanted);

wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error);

/* What is known without simulating. It fails wherever a run would refuse its input. */
wy_result *wy_site_check(const wy_site *site, GError **error);
