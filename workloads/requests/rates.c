#include "workloads/requests/rates.h"

#include <math.h>

#include "core/random.h"
#include "core/series.h"

double *wy_rates_of_shape(const wy_shape *shape, const wy_period *period, GError **error)
{
    int64_t minutes = wy_steps(period->length, WY_MINUTE);
    double *rates = wy_series_new((size_t)minutes, error);
    for (int64_t minute = 0; rates && minute < minutes;) {
        wy_tick quarter = wy_floor_div(period->start_utc + minute * WY_MINUTE, WY_SHAPE_STEP) * WY_SHAPE_STEP;
        double rate = wy_shape_at(shape, period->zone, quarter + WY_SHAPE_STEP / 2);
        for (int64_t end = MIN(wy_steps(quarter + WY_SHAPE_STEP - period->start_utc, WY_MINUTE), minutes);
             minute < end;)
            rates[minute++] = rate;
    }
    return rates;
}

void wy_rates_add_bursts(double *rates, size_t minutes, double size, wy_tick memory, int64_t seed)
{
    g_autoptr(gsl_rng) random = wy_random_new(seed, "bursts");
    double variance = log1p(size * size), kept = memory ? exp(-(double)WY_MINUTE / (double)memory) : 0;
    double level = gsl_ran_gaussian_ziggurat(random, sqrt(variance)), step_sigma = sqrt(variance * (1 - kept * kept));
    for (size_t i = 0; i < minutes; i++) {
        rates[i] *= exp(level - variance / 2);
        level = kept * level + gsl_ran_gaussian_ziggurat(random, step_sigma);
    }
}
