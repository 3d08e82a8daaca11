#include "scheduler/control/deferral.h"

#include <math.h>

static wy_tick longest_limit(const wy_fleet *fleet, const wy_job *job)
{
    double slowest = job->ignores_speed ? 1 : INFINITY;
    for (uint64_t pools = job->ignores_speed ? 0 : wy_fleet_pools_for(fleet, job->pool); pools; pools &= pools - 1)
        slowest = MIN(slowest, fleet->pools[__builtin_ctzll(pools)].hardware.speed);
    return MAX(llround((double)job->limit / slowest), 1);
}

wy_tick wy_deferral_time(const wy_deferral *deferral, const wy_job *job)
{
    wy_tick submit = job->submit, limit = longest_limit(deferral->fleet, job);
    const wy_signal *signal = deferral->signal;
    double lowest = wy_signal_mean(signal, submit, submit + limit), rounding = 1e-9 * signal->largest;
    wy_tick best = submit, last = MIN(submit + deferral->up_to, signal->length - 1);
    for (wy_tick at = signal->first + (wy_floor_div(submit - signal->first, WY_HOUR) + 1) * WY_HOUR; at <= last;
         at += WY_HOUR) {
        double mean = wy_signal_mean(signal, at, at + limit);
        if (mean < lowest - rounding) {
            lowest = mean;
            best = at;
        }
    }
    return best;
}
