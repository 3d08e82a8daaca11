/* Jobs that wait for cheap or clean hours, which they foresee perfectly. */
#pragma once

#include "scheduler/control/signal.h"
#include "scheduler/fleet.h"
#include "workloads/jobs/job.h"

typedef struct {
    const wy_signal *signal; /* borrowed */
    wy_tick up_to;
    const wy_fleet *fleet; /* borrowed */
} wy_deferral;

/* When a job joins the queue: at its submission, or at a whole hour within `up_to` and within the period, whichever
 * gives the lowest mean signal over its limit, at the speed of the slowest pool that it may take. Of equals it is the
 * earliest. */
wy_tick wy_deferral_time(const wy_deferral *deferral, const wy_job *job);
