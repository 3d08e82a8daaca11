/* jobs.csv: a row for each job, written once nothing more can happen to it. */
#pragma once

#include "output/csv.h"
#include "sim/scenario/site.h"

typedef struct {
    wy_csv *csv;
    const wy_site *site;
    wy_job_source *const *jobs; /* of each tenant */
    GString *id;
    bool has_node_w, has_utilization; /* columns that it has only if a log had them */
} wy_jobs_csv;

/* Writes the header, and returns the scheduler's listener that writes the rows. `rows` must outlive it. */
wy_outcome_listener wy_jobs_csv_begin(wy_jobs_csv *rows, wy_csv *csv, const wy_site *site, wy_job_source *const *jobs);
void wy_jobs_csv_clear(wy_jobs_csv *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_jobs_csv, wy_jobs_csv_clear)
