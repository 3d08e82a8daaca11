/* The IT load as the plant and all that follows it see it: a series, with nothing of the jobs or the fleet behind it.
 */
#pragma once

#include "core/calendar.h"

typedef struct {
    const wy_period *period;
    const double *kw;     /* the mean of each minute; borrowed */
    double peak_kw;       /* the highest of those */
    double peak_rated_kw; /* the highest sum of the nameplates in service */
    double gpu_hours;     /* busy */
} wy_it_load;
