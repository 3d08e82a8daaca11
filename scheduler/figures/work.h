/* Where the GPU-hours of jobs went, by tenant and by pool. */
#pragma once

#include "core/result.h"
#include "scheduler/fleet.h"
#include "scheduler/tenant.h"

/* Of one tenant in one pool, within the period. Amounts are in ticks of the GPUs, or cores, that the pool counts. */
typedef struct {
    double useful, lost, checkpoint, restart; /* held */
    double stalled;                           /* that stopped jobs waited to get back */
    double done;                              /* the useful work, at speed 1 and uncapped */
    int64_t interruptions, preemptions;
    double floor_w_ticks; /* the energy that a floor added to saves and restarts */
} wy_work;

extern const wy_term wy_work_terms[];

/* The sum over all tenants and pools. `work` is as below. */
wy_work wy_work_total(const wy_work *work, const wy_fleet *fleet, wy_tenants tenants);

/* Sets `work.*` and the counts of stops. `work` has a row for each tenant, with a place for each pool. */
void wy_report_work(const wy_work *work, const wy_fleet *fleet, wy_tenants tenants, wy_result *result);
