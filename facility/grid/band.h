/* The mean square of a load's part within a band of frequencies, over a sliding window of ticks. */
#pragma once

#include "core/clock.h"

/* The most that ticks of 0.1 s can show. */
#define WY_HIGHEST_HZ 5.0

typedef struct wy_band wy_band;

/* Each edge is a Butterworth filter of the fourth order. There is no upper one at or above WY_HIGHEST_HZ. */
wy_band *wy_band_new(double low_hz, double high_hz, size_t window);
void wy_band_free(wy_band *band);

/* Takes the next ticks, a minute at a time, and writes the mean square of the window that ends with each. The load is
 * taken to have been steady before its first tick. After that, the minute before lies in front of `kw`. */
void wy_band_take(wy_band *band, const double *kw, size_t count, double *mean_squares);
