#include "facility/load/whole_jobs.h"

#include "core/simd.h"

WY_INLINED void add_grains(double *restrict energy, const float *restrict row, size_t count, double weight)
{
    for (size_t done = 0; done < count; done += WY_ROW_GRAIN)
#pragma omp simd
        for (size_t i = 0; i < WY_ROW_GRAIN; i++)
            energy[done + i] += weight * row[done + i];
}

/* With the zeros around a row, it is added from the start of a cache line of `energy`. */
WY_INLINED void add_job(double *energy, size_t length, const wy_sums *sums, const wy_whole_job *job)
{
    uint32_t minute = (uint32_t)MAX(job->start, 0) / WY_MINUTE, early = minute % WY_ROW_ALIGNMENT;
    size_t first = minute - early, count = sums->row_length + WY_ROW_ALIGNMENT - 1;
    if (job->start < 0)
        count = sums->row_length - (size_t)(WY_MINUTE - job->start) / WY_MINUTE;
    count = MIN(count, length - first);
    wy_minute_rows rows = wy_sums_rows(sums, minute * WY_MINUTE - job->start);
    add_grains(energy + first, rows.first - early, count, job->nodes * (1 - rows.second_share));
    if (rows.second_share > 0)
        add_grains(energy + first, rows.second - early, count, job->nodes * rows.second_share);
}

WY_VECTORIZED static void add_jobs(const wy_whole_job *jobs, size_t count, const wy_sums *sums, double *const *parts,
                                   size_t length)
{
    enum { MOST_FETCHED = 256 };
    size_t fetched = MIN(sums->row_length + WY_ROW_ALIGNMENT - 1, MOST_FETCHED) + WY_ROW_GRAIN;
    for (size_t i = 0; i < count; i++) {
        uint32_t later = (uint32_t)MAX(jobs[MIN(i + WY_FETCH_AHEAD, count - 1)].start, 0);
        const float *row = wy_sums_rows(sums, -(later % WY_MINUTE)).first - later / WY_MINUTE % WY_ROW_ALIGNMENT;
        for (size_t done = 0; done < fetched; done += WY_ROW_GRAIN)
            __builtin_prefetch(row + done);
        add_job(parts[jobs[i].part], length, sums, &jobs[i]);
    }
}

void wy_whole_jobs_add(const wy_whole_jobs *jobs, const wy_sums *sums, double *const *parts, size_t length)
{
    add_jobs(jobs->items, jobs->count, sums, parts, length);
}
