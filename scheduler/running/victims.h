/* Which running job is hit by a failure, pre-empted or paused. */
#pragma once

#include "scheduler/running/runs.h"

/* The job that holds that GPU of the pool, or 0 if it is idle. The tenants' jobs lie one after the other, each tenant's
 * in the order of their starts. */
uint32_t wy_victim_of_failure(const wy_runs *runs, int pool, int64_t gpu);

/* Stops jobs of the tenant's victims until `need` fits the GPUs and the power: lowest priority first, then latest
 * start. For GPUs it takes jobs of that pool, and then for power jobs of any. Returns false, and stops none, if it
 * would not fit with all of them gone. */
bool wy_preempt_for(wy_runs *runs, const wy_allocation *need, wy_tick now);

/* The next job to pause, in the order of pre-emption, or 0. */
uint32_t wy_next_to_pause(const wy_runs *runs);
/* The paused job that comes last in that order, or 0. */
uint32_t wy_next_to_resume(const wy_runs *runs);
