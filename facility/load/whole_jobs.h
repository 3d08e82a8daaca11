/* The minute integrator's quick way with a job that plays its trace once from end to end, as generated ones do. Such a
 * job is one row of its trace's minutes. A window's are set aside by replay and then added together, so that a trace's
 * minutes are fetched once for all its jobs, and every loop has the length of the one before. */
#pragma once

#include "core/buffer.h"
#include "facility/load/sums.h"

typedef struct {
    double nodes;
    int32_t start; /* from the window's start */
    uint32_t part;
} wy_whole_job;

/* Of one replay. Zeroed, it is empty. */
typedef struct {
    wy_whole_job *items;
    size_t count, capacity;
} wy_whole_jobs;

/* Adds each job to the energy of the minutes in `parts[part]`. Each of those starts on a cache line, and has a grain of
 * room after its `length` minutes. */
void wy_whole_jobs_add(const wy_whole_jobs *jobs, const wy_sums *sums, double *const *parts, size_t length);
