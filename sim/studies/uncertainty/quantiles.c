#include "sim/studies/uncertainty/quantiles.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* 95 % of a normal distribution lies within so many standard deviations. */
#define Z95 1.959963984540054

wy_sample wy_sample_of(double *values, size_t count)
{
    wy_sample sample = {values, 0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[sample.count++] = values[i];
    gsl_sort(values, 1, sample.count);
    return sample;
}

double wy_sample_quantile(wy_sample sample, double share)
{
    if (!sample.count)
        return NAN;
    double place = fmin(fmax(share * (double)sample.count - 0.5, 0), (double)sample.count - 1);
    const double *below = &sample.sorted[(size_t)place];
    return place > floor(place) ? below[0] + (place - floor(place)) * (below[1] - below[0]) : below[0];
}

/* The share of a sample that is under the true quantile is binomial, whatever the distribution. */
double wy_sample_quantile_error(wy_sample sample, double share)
{
    double reach = Z95 * sqrt(share * (1 - share) / (double)sample.count);
    return (wy_sample_quantile(sample, share + reach) - wy_sample_quantile(sample, share - reach)) / 2;
}

void wy_chance_interval(size_t hits, size_t count, double *low, double *high)
{
    double kept = (double)hits, all = (double)count, square = Z95 * Z95;
    double reach = Z95 * sqrt(kept * (all - kept) / all + square / 4);
    *low = hits ? (kept + square / 2 - reach) / (all + square) : 0;
    *high = hits < count ? (kept + square / 2 + reach) / (all + square) : 1;
}
