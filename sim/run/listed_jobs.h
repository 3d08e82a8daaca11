/* What became of the jobs that a scenario lists one by one. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_term wy_listed_job_terms[];

/* Zeroed, it may be cleared. */
typedef struct {
    const wy_site *site;
    uint64_t tenants; /* a bit for each that lists its jobs */
    GArray *outcomes;
    wy_outcome_listener next;
} wy_listed_jobs;

/* Returns the scheduler's listener, which also calls `next`. `listed` must outlive it. */
wy_outcome_listener wy_listed_jobs_begin(wy_listed_jobs *listed, const wy_site *site, wy_outcome_listener next);
void wy_listed_jobs_clear(wy_listed_jobs *listed);

/* Once every job is recorded: sets the table `listed_jobs` and the figures `listed.*`, if any job was listed. */
void wy_report_listed_jobs(wy_listed_jobs *listed, wy_result *result);
