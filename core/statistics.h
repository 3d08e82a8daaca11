/* Quantiles of long series and of streams. */
#pragma once

#include "core/clock.h"

/* The quantiles of `count` finite values (at least one) at `share_count` ascending shares from 0 to 1, interpolated
 * between neighbours as numpy does. It leaves the values alone, and takes a few passes however many are asked for. */
bool wy_quantiles(const double *values, size_t count, const double *shares, size_t share_count, double *quantiles,
                  GError **error);

/* Counts of durations from 0 to 2 x WY_LONGEST, in bins no wider than a thousandth of their value. */
enum { WY_HISTOGRAM_BITS = 10, WY_HISTOGRAM_BINS = (38 - WY_HISTOGRAM_BITS) << WY_HISTOGRAM_BITS };
typedef struct {
    struct {
        double count, sum;
    } bins[WY_HISTOGRAM_BINS];
} wy_histogram;

/* Counts one duration. */
static inline void wy_histogram_add(wy_histogram *histogram, wy_tick duration)
{
    int shift = 63 - __builtin_clzll((uint64_t)duration | 1U << WY_HISTOGRAM_BITS) - WY_HISTOGRAM_BITS;
    size_t bin = ((size_t)shift << WY_HISTOGRAM_BITS) + (size_t)(duration >> shift);
    histogram->bins[bin].count++;
    histogram->bins[bin].sum += (double)duration;
}

/* The least duration, in ticks, that `share` of them do not exceed (the mean of its bin); NAN if there are none. */
double wy_histogram_quantile(const wy_histogram *histogram, double share);

/* Whether the values almost never fall, as is true of a running total. NANs are ignored. */
bool wy_keeps_rising(const double *values, size_t count);
