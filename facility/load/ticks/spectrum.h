/* The load's spectrum by Welch's method: the mean periodogram of segments that are spread evenly over the period. */
#pragma once

#include "core/result.h"

enum { WY_LONGEST_SEGMENT = 4096 };

typedef struct {
    wy_tick period_length;
    size_t ticks, count; /* of a segment, a power of two; and how many there are */
    double *taper;
    float *periodograms; /* one for each segment, kept apart so that they are summed in one order */
} wy_spectrum;

extern const wy_term wy_spectrum_terms[];

void wy_spectrum_init(wy_spectrum *spectrum, wy_tick period_length);
void wy_spectrum_clear(wy_spectrum *spectrum);

/* Takes the segments that end in (from, to]. `kw` is the load at `from`, with a segment's length before it.
 * Threads may call it side by side for different stretches. */
void wy_spectrum_take(const wy_spectrum *spectrum, const float *kw, wy_tick from, wy_tick to);
/* The same for a load in doubles. */
void wy_spectrum_take_doubles(const wy_spectrum *spectrum, const double *kw, wy_tick from, wy_tick to);

/* Sets LEAD+spectrum.* and the curve LEAD+spectral_density. The caller declares them unless `lead` is empty. */
void wy_spectrum_report(const wy_spectrum *spectrum, const char *lead, wy_result *result);
