/* What a sample of runs says of a figure's distribution, and how far a sample of that size can be off. */
#pragma once

#include <stddef.h>

typedef struct {
    double *sorted; /* borrowed; ascending */
    size_t count;
} wy_sample;

/* Sorts those of `values` that are not NAN to the front. The sample borrows them. */
wy_sample wy_sample_of(double *values, size_t count);

/* The value that `share` of the distribution stays under, or NAN for an empty sample. Value i of n stands at
 * (i + 0.5) / n, the middle of its slice of a Latin hypercube, and the line between neighbours is straight. */
double wy_sample_quantile(wy_sample sample, double share);
/* Half the width of that quantile's 95 % confidence interval, from the ranks that bound it in independent draws. */
double wy_sample_quantile_error(wy_sample sample, double share);

/* The ends of the 95 % confidence interval of a chance that was `hits` in `count`, by Wilson's score. */
void wy_chance_interval(size_t hits, size_t count, double *low, double *high);
