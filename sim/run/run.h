/* Runs a site, from its jobs to its bill. run.c has the stages in order. */
#pragma once

#include "sim/run/options.h"
#include "sim/scenario/scenario.h"

enum { WY_MOST_THREADS = 1024 };

/* The threads to use, up to that limit: `wanted` if it is above zero, or else as many as OpenMP offers and Slurm has
 * allocated. */
int wy_threads(int wanted);

/* Simulates the period, and returns the site's notes with all figures, tables and series. The caller frees it. */
wy_result *wy_site_run(const wy_site *site, const wy_run_options *options, GError **error);

/* Returns only the site's notes, without simulating. It fails wherever a run would refuse its input. */
wy_result *wy_site_check(const wy_site *site, GError **error);
