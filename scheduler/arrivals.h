/* The jobs that no policy has taken yet, in submit order. */
#pragma once

#include "core/random.h"
#include "workloads/jobs/job.h"

enum { WY_ARRIVAL_BATCH = 128 };

typedef struct {
    const wy_job *head; /* the next job; once there is none, its `submit` is WY_NEVER */
    const wy_job *end;

    wy_job_source *source; /* NULL for no jobs */
    gsl_rng *limits;       /* draws the factor on the run time that makes a missing limit; NULL to leave it missing */
    double least_factor, most_factor;
    int64_t drawn_limits; /* of jobs in the period */
    wy_job batch[WY_ARRIVAL_BATCH];
} wy_arrivals;

/* Reads the next batch. Call it once to begin. */
void wy_arrivals_read(wy_arrivals *arrivals);

static inline void wy_arrivals_next(wy_arrivals *arrivals)
{
    if (++arrivals->head == arrivals->end)
        wy_arrivals_read(arrivals);
}
