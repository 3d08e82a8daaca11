/* Lays a job log on a period, as often and as densely as asked. It streams, and copies nothing. */
#pragma once

#include "workloads/jobs/job.h"
#include "workloads/logs/job_log.h"

enum { WY_MOST_ARRIVAL_SCALE = 1000 };

/* All of it is borrowed. */
typedef struct {
    const wy_job_log *log;
    const wy_period *period;
    wy_tick zero_utc; /* what the log's times count from */
    /* Unless `repeat_length` is 0, the jobs from `repeat_from_utc` on recur at that interval, both forward and back.
     * It is measured on the clocks of the period's zone. */
    wy_tick repeat_from_utc, repeat_length;
    /* Each job arrives this many times: at 1.3 all arrive once, and a seeded 30 % twice. A higher scale keeps all the
     * jobs of a lower one. Copies are spread up to the next job's arrival, over an hour at most. */
    double scale;
    int64_t seed;
    /* Without a repeat, a job that was submitted before the warm-up but ran in the period arrives too. If this is set,
     * it arrives when it did. Otherwise it does so at its recorded start, or as the warm-up begins if it still waited.
     */
    bool is_as_run;
} wy_log_playback;

/* Calls `visit` once for each record that arrives, and counts the others in `skipped`, by
 * wy_skip_reason. Returns false as soon as `visit` does. */
bool wy_log_playback_visit(const wy_log_playback *playback, int64_t *skipped,
                           bool (*visit)(void *data, const wy_log_record *record), void *data);

/* How a run gives each job its trace, pool and power. */
typedef struct {
    /* It is called once for each job, in submit order, with the times, the id and the size of `job` set. */
    void (*choose)(void *data, const wy_log_record *record, wy_job *job);
    void *data;
    GDestroyNotify free_data; /* called when the source is freed, unless NULL */
} wy_trace_mapping;

/* The playback's jobs, as a source that the caller frees. A job's label is its id or else its row's number, with -r2 in
 * the second repeat and -c2 for the second copy. */
wy_job_source *wy_log_playback_source(const wy_log_playback *playback, wy_trace_mapping mapping);
