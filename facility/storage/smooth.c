/* Each sample may lie no further than the limit from any of the `window` before it. Within that band the store lets
 * the load pass, plus a steering flow that brings its charge back to where it began. */
#include "facility/storage/smooth.h"

#include "core/simd.h"
#include "facility/load/stretch.h"

/* Steering would close the gap in the charge within so many windows. A slower one needs a larger store. */
enum { STEERING_WINDOWS = 6 };
/* Recharging lifts no sample further than OVERSHOOT of the limit above the load's highest mean over MEAN_WINDOWS,
 * losses included, as a new peak would be billed. Discharging takes it as far below its lowest sample. */
#define OVERSHOOT 0.25
enum { MEAN_WINDOWS = 12 };
/* A load that swings to and fro presses on both edges of the band, which then cannot move. So one edge is drawn in, by
 * this share of what the recent flow lacks of the steering, and by at most OVERSHOOT of the limit. */
#define NUDGE 0.25

/* The samples come in rounds of `window`. The band is set by this round so far, and by the rest of the round before. */
struct wy_smoother {
    const wy_storage *storage;
    size_t window, at;
    double steering_hours, steering_kw;
    double last_kwh, recent_flow_kw, nudge_kw; /* as this round began */
    double least_kw, most_kw;                  /* after the store, in this round */
    double lowest_kw, highest_mean_kw;         /* before the store, ever */
    double means_kw[MEAN_WINDOWS];             /* of the last rounds before the store, with its losses, as a ring */
    size_t rounds;
    double *round_kw, *rest_least_kw, *rest_most_kw;
};

wy_smoother *wy_smoother_new(const wy_storage *storage, wy_tick step)
{
    size_t window = (size_t)(storage->within / step);
    double *kw = g_new(double, 3 * window);
    wy_smoother *smoother = g_new(wy_smoother, 1);
    *smoother = (wy_smoother){storage,
                              window,
                              window,
                              STEERING_WINDOWS * wy_hours(storage->within),
                              .last_kwh = storage->start_kwh,
                              .round_kw = kw,
                              .rest_least_kw = kw + window,
                              .rest_most_kw = kw + 2 * window};
    return smoother;
}

void wy_smoother_free(wy_smoother *smoother)
{
    if (smoother)
        g_free(smoother->round_kw);
    g_free(smoother);
}

static void take_mean(wy_smoother *smoother, double kw)
{
    smoother->means_kw[smoother->rounds++ % MEAN_WINDOWS] = kw;
    smoother->highest_mean_kw =
        MAX(smoother->highest_mean_kw, wy_sum_of(smoother->means_kw, MEAN_WINDOWS) / MEAN_WINDOWS);
}

static void open_round(wy_smoother *smoother, double kwh)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = smoother->window; i-- > 0;) {
        double kw = smoother->round_kw[i];
        smoother->rest_least_kw[i] = least = MIN(least, kw);
        smoother->rest_most_kw[i] = most = MAX(most, kw);
    }
    smoother->at = 0;
    smoother->least_kw = INFINITY;
    smoother->most_kw = -INFINITY;
    smoother->steering_kw = (smoother->storage->start_kwh - kwh) / smoother->steering_hours;
    double flow_kw = (kwh - smoother->last_kwh) * STEERING_WINDOWS / smoother->steering_hours;
    smoother->last_kwh = kwh;
    take_mean(smoother, wy_sum_of(smoother->round_kw, smoother->window) / (double)smoother->window - flow_kw);
    smoother->recent_flow_kw += (flow_kw - smoother->recent_flow_kw) / 2;
    if (fabs(smoother->recent_flow_kw) < 1e-30) /* denormal numbers are slow */
        smoother->recent_flow_kw = 0;
    double overshoot_kw = OVERSHOOT * smoother->storage->swing_kw;
    double nudge_kw = NUDGE * (MIN(smoother->steering_kw, overshoot_kw) - smoother->recent_flow_kw);
    smoother->nudge_kw = CLAMP(nudge_kw, -overshoot_kw, overshoot_kw);
}

/* Runs the samples [from, to), which lie in one round. Copies keep the state in registers. */
WY_VECTORIZED static void run_samples(wy_smoother *smoother, wy_battery *shared, wy_battery_minute minute, size_t from,
                                      size_t to)
{
    wy_smoother own = *smoother;
    wy_battery battery = *shared;
    /* A hair below the limit, so that rounding cannot pass it. */
    double limit_kw = own.storage->swing_kw * (1 - 1e-9), overshoot_kw = OVERSHOOT * limit_kw;
    double fall_kw = limit_kw - MAX(own.nudge_kw, 0), rise_kw = limit_kw + MIN(own.nudge_kw, 0);
    for (size_t i = from; i < to; i++, own.at++) {
        double load_kw = minute.kw[i];
        own.lowest_kw = MIN(own.lowest_kw, load_kw);
        double aim_kw = MIN(load_kw + own.steering_kw, MAX(load_kw, own.highest_mean_kw + overshoot_kw));
        aim_kw = MAX(aim_kw, MAX(own.lowest_kw, overshoot_kw) - overshoot_kw);

        double rest_low_kw = own.rest_most_kw[own.at] - fall_kw, rest_high_kw = own.rest_least_kw[own.at] + rise_kw;
        double low_kw = own.most_kw - fall_kw, high_kw = own.least_kw + rise_kw;
        aim_kw = MAX(aim_kw, rest_low_kw);
        aim_kw = MAX(aim_kw, low_kw);
        high_kw = MIN(high_kw, rest_high_kw);
        double kw = MIN(aim_kw, high_kw);
        if (G_UNLIKELY(!wy_battery_move(&battery, &minute, i, kw))) {
            kw = minute.kw[i];
            if (MAX(kw - high_kw + rise_kw, MAX(low_kw, rest_low_kw) + fall_kw - kw) > (1 + 1e-6) * limit_kw)
                shared->shortfalls[battery.bound]++;
        }
        own.round_kw[own.at] = kw;
        own.least_kw = MIN(own.least_kw, kw);
        own.most_kw = MAX(own.most_kw, kw);
    }
    *smoother = own;
    shared->kwh = battery.kwh;
}

void wy_smoother_run(wy_smoother *smoother, wy_battery *battery, const wy_battery_minute *minute)
{
    for (size_t i = 0; !smoother->rounds && i < smoother->window; i++)
        smoother->round_kw[i] = smoother->lowest_kw = minute->kw[0];
    for (size_t from = 0, to; from < minute->count; from = to) {
        if (smoother->at == smoother->window)
            open_round(smoother, battery->kwh);
        to = MIN(from + smoother->window - smoother->at, minute->count);
        run_samples(smoother, battery, *minute, from, to);
    }
}
