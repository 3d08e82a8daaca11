/* Jobs that wait for cheap or clean hours, which they foresee perfectly. */
#pragma once

#include "scheduler/control/signal.h"

typedef struct {
    const wy_signal *signal; /* borrowed */
    wy_tick up_to;
} wy_deferral;

/* When a job joins the queue: at `submit`, or at a whole hour within `up_to` and within the period, whichever gives
 * the lowest mean signal over its limit. Of equals it is the earliest. */
wy_tick wy_deferral_time(const wy_deferral *deferral, wy_tick submit, wy_tick limit);
