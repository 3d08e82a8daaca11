/* Each sample may lie no further than the limit from any of the `window` before it. Within that band the store lets
 * the load pass, plus a steering flow that brings its charge back to where it began. */
#include "facility/storage/smooth.h"

#include "core/simd.h"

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
    double least_kw, most_kw, sum_kw;          /* after the store, in this round */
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
    double sum_kw = 0;
    for (const double *each = smoother->means_kw; each < smoother->means_kw + MEAN_WINDOWS; each += 4)
        sum_kw += (each[0] + each[1]) + (each[2] + each[3]);
    smoother->highest_mean_kw = MAX(smoother->highest_mean_kw, sum_kw / MEAN_WINDOWS);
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
    take_mean(smoother, smoother->sum_kw / (double)smoother->window - flow_kw);
    smoother->sum_kw = 0;
    smoother->recent_flow_kw += (flow_kw - smoother->recent_flow_kw) / 2;
    if (fabs(smoother->recent_flow_kw) < 1e-30) /* denormal numbers are slow */
        smoother->recent_flow_kw = 0;
    double overshoot_kw = OVERSHOOT * smoother->storage->swing_kw;
    double nudge_kw = NUDGE * (MIN(smoother->steering_kw, overshoot_kw) - smoother->recent_flow_kw);
    smoother->nudge_kw = CLAMP(nudge_kw, -overshoot_kw, overshoot_kw);
}

/* Runs the samples [from, to), which lie in one round. What does not depend on the sample before comes first, in
 * vectors. Copies keep the state in registers. */
WY_VECTORIZED static void run_samples(wy_smoother *smoother, wy_battery *shared, wy_battery_minute minute, size_t from,
                                      size_t to)
{
    /* A hair below the limit, so that rounding cannot pass it. */
    double limit_kw = smoother->storage->swing_kw * (1 - 1e-9), overshoot_kw = OVERSHOOT * limit_kw;
    double fall_kw = limit_kw - MAX(smoother->nudge_kw, 0), rise_kw = limit_kw + MIN(smoother->nudge_kw, 0);
    double steering_kw = smoother->steering_kw, top_kw = smoother->highest_mean_kw + overshoot_kw;
    const double *rest_least_kw = smoother->rest_least_kw + smoother->at,
                 *rest_most_kw = smoother->rest_most_kw + smoother->at;
    double aims_kw[WY_MINUTE], highs_kw[WY_MINUTE], *round_kw = smoother->round_kw + smoother->at;
    minute = (wy_battery_minute){to - from, minute.kw + from, minute.flow_kw + from, minute.kwh + from};
#pragma omp simd
    for (size_t i = 0; i < minute.count; i++) {
        double load_kw = minute.kw[i], steered_kw = load_kw + steering_kw, low_kw = rest_most_kw[i] - fall_kw;
        double aim_kw = MAX(load_kw, top_kw);
        aim_kw = MIN(steered_kw, aim_kw);
        aims_kw[i] = MAX(aim_kw, low_kw);
        highs_kw[i] = rest_least_kw[i] + rise_kw;
    }

    wy_battery battery = *shared;
    double least_kw = smoother->least_kw, most_kw = smoother->most_kw, lowest_kw = smoother->lowest_kw;
    double bottom_kw = MAX(lowest_kw, overshoot_kw) - overshoot_kw, sum_kw = smoother->sum_kw;
    for (size_t i = 0; i < minute.count; i++) {
        if (G_UNLIKELY(minute.kw[i] < lowest_kw)) {
            smoother->lowest_kw = lowest_kw = minute.kw[i];
            bottom_kw = MAX(lowest_kw, overshoot_kw) - overshoot_kw;
        }
        double low_kw = most_kw - fall_kw, high_kw = least_kw + rise_kw, aim_kw = MAX(aims_kw[i], bottom_kw);
        aim_kw = MAX(aim_kw, low_kw);
        high_kw = MIN(high_kw, highs_kw[i]);
        double kw = MIN(aim_kw, high_kw);
        if (G_UNLIKELY(!wy_battery_move(&battery, &minute, i, kw))) {
            kw = minute.kw[i];
            if (MAX(kw - MIN(least_kw, rest_least_kw[i]), MAX(most_kw, rest_most_kw[i]) - kw) > (1 + 1e-6) * limit_kw)
                shared->shortfalls[battery.bound]++;
        }
        round_kw[i] = kw;
        sum_kw += kw;
        least_kw = MIN(least_kw, kw);
        most_kw = MAX(most_kw, kw);
    }
    smoother->at += minute.count;
    smoother->least_kw = least_kw;
    smoother->most_kw = most_kw;
    smoother->sum_kw = sum_kw;
    shared->kwh = battery.kwh;
}

void wy_smoother_run(wy_smoother *smoother, wy_battery *battery, const wy_battery_minute *minute)
{
    for (size_t i = 0; !smoother->rounds && i < smoother->window; i++)
        smoother->sum_kw += smoother->round_kw[i] = smoother->lowest_kw = minute->kw[0];
    for (size_t from = 0, to; from < minute->count; from = to) {
        if (smoother->at == smoother->window)
            open_round(smoother, battery->kwh);
        to = MIN(from + smoother->window - smoother->at, minute->count);
        run_samples(smoother, battery, *minute, from, to);
    }
}
