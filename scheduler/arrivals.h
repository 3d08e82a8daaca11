/* One tenant's jobs that the queue has not taken yet, in the order in which they join it. */
#pragma once

#include "core/random.h"
#include "core/result.h"
#include "scheduler/ranking.h"
#include "scheduler/tenant.h"

enum { WY_ARRIVAL_BATCH = 128 };

typedef struct {
    const wy_job *head; /* the next job; once there is none, it joins at WY_NEVER */
    const wy_job *end;
    int64_t drawn_limits, deferred; /* of jobs in the period */
    bool is_out_of_memory;

    wy_job_source *source; /* the rest is private */
    const wy_tenant *tenant;
    uint8_t index;
    gsl_rng *limits;
    int64_t places;
    wy_ranking held_back; /* deferred jobs, by when they join */
    wy_tick last_submit;
    wy_job batch[WY_ARRIVAL_BATCH];
} wy_arrivals;

/* Begins on the jobs of the tenant at `index`. It borrows both. With `needs_limits`, a job without a limit gets a drawn
 * one. */
void wy_arrivals_init(wy_arrivals *arrivals, wy_job_source *source, const wy_tenant *tenant, size_t index,
                      bool needs_limits);
void wy_arrivals_clear(wy_arrivals *arrivals);

/* The slow path of wy_arrivals_next(). */
void wy_arrivals_read(wy_arrivals *arrivals);

/* Moves past the head. */
static inline void wy_arrivals_next(wy_arrivals *arrivals)
{
    if (++arrivals->head == arrivals->end)
        wy_arrivals_read(arrivals);
}

/* The head if it has joined the queue by `now`, or NULL. */
static inline const wy_job *wy_arrivals_due(const wy_arrivals *arrivals, wy_tick now)
{
    return wy_job_joins(arrivals->head) <= now ? arrivals->head : NULL;
}

extern const wy_term wy_arrival_terms[];

/* Sets the counts of drawn limits and of deferred jobs, once all tenants' jobs have been read. */
void wy_report_arrivals(const wy_arrivals *streams, size_t count, wy_result *result);
