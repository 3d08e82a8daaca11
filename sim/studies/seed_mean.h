/* The mean of a figure over the seeds, and its confidence interval. */
#pragma once

#include <stddef.h>

/* Starts as zeros. */
typedef struct {
    size_t count;
    double mean, squares; /* the sum of the squared distances from the mean */
} wy_seed_mean;

/* Leaves out a value that is NAN. Equal values give exactly that mean, and an interval of no width. */
void wy_seed_mean_add(wy_seed_mean *estimate, double value);

/* Returns the mean, or NAN if no value was added. */
double wy_seed_mean_value(const wy_seed_mean *estimate);
/* Half the width of the mean's 95 % confidence interval, by Student's t; NAN with fewer than two values. */
double wy_seed_mean_ci95(const wy_seed_mean *estimate);
