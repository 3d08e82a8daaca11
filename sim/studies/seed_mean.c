#include "sim/studies/seed_mean.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Welford (1962), Technometrics 4(3). */
void wy_seed_mean_add(wy_seed_mean *estimate, double value)
{
    if (isnan(value))
        return;
    double distance = value - estimate->mean;
    estimate->mean += distance / (double)++estimate->count;
    estimate->squares += distance * (value - estimate->mean);
}

double wy_seed_mean_value(const wy_seed_mean *estimate)
{
    return estimate->count ? estimate->mean : NAN;
}

double wy_seed_mean_ci95(const wy_seed_mean *estimate)
{
    double count = (double)estimate->count;
    return count < 2 ? NAN : gsl_cdf_tdist_Pinv(0.975, count - 1) * sqrt(estimate->squares / (count - 1) / count);
}
