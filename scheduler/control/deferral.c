#include "scheduler/control/deferral.h"

wy_tick wy_deferral_time(const wy_deferral *deferral, wy_tick submit, wy_tick limit)
{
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
