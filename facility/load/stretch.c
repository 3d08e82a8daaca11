#include "facility/load/stretch.h"

#include "core/simd.h"

enum { LANES = 16, LONGEST_WINDOW = 600 };

/* Of 4 x LANES values or more, in four parts side by side that may overlap. Each is whole vectors. */
WY_VECTORIZED static wy_extent extent_of_many(const double *values, size_t count)
{
    size_t part = (count + 4 * LANES - 1) / (4 * LANES) * LANES;
    const double *a = values, *b = a + part, *d = values + count - part, *c = d - part;
    double least = values[0], most = values[0];
#pragma omp simd reduction(min : least) reduction(max : most)
    for (size_t i = 0; i < part; i++) {
        double low = MIN(a[i], b[i]), other_low = MIN(c[i], d[i]), high = MAX(a[i], b[i]), other_high = MAX(c[i], d[i]);
        low = MIN(low, other_low);
        high = MAX(high, other_high);
        least = MIN(least, low);
        most = MAX(most, high);
    }
    return (wy_extent){least, most};
}

wy_extent wy_extent_of(const double *values, size_t count)
{
    if (count >= 4 * LANES)
        return extent_of_many(values, count);
    wy_extent extent = {*values, *values};
    for (size_t i = 1; i < count; i++)
        extent = (wy_extent){MIN(extent.least, values[i]), MAX(extent.most, values[i])};
    return extent;
}

WY_VECTORIZED static double sum_of_rows(const double *values, size_t rows)
{
    double lanes[LANES] = {0}, sum = 0;
    for (size_t row = 0; row < rows; row++)
#pragma omp simd
        for (size_t i = 0; i < LANES; i++)
            lanes[i] += values[row * LANES + i];
    for (size_t i = 0; i < LANES; i++)
        sum += lanes[i];
    return sum;
}

double wy_sum_of(const double *values, size_t count)
{
    double sum = count < LANES ? 0 : sum_of_rows(values, count / LANES);
    for (size_t i = count - count % LANES; i < count; i++)
        sum += values[i];
    return sum;
}

/* The extremes of each run of values come from those of two runs half as long, in loops that vectorize. */
WY_VECTORIZED static const double *sliding_swings(const double *values, size_t count, size_t window, double *scratch)
{
    const double *least = values, *most = values;
    size_t run = 1, side = 0;
    for (; 2 * run < window; run *= 2, side = !side) {
        double *next_least = scratch + 2 * side * count, *next_most = next_least + count;
        size_t runs = count - 2 * run + 1;
#pragma omp simd
        for (size_t i = 0; i < runs; i++) {
            double low = MIN(least[i], least[i + run]), high = MAX(most[i], most[i + run]);
            next_least[i] = low;
            next_most[i] = high;
        }
        least = next_least;
        most = next_most;
    }
    double *swings = scratch + 2 * side * count;
    size_t rest = window - run, windows = count - window + 1;
#pragma omp simd
    for (size_t i = 0; i < windows; i++) {
        double low = MIN(least[i], least[i + rest]), high = MAX(most[i], most[i + rest]);
        swings[i] = high - low;
    }
    return swings;
}

const double *wy_sliding_swings(const double *values, size_t count, size_t window, double *scratch)
{
    return sliding_swings(values, count, window, scratch);
}

double wy_largest_swing(const double *values, size_t count, size_t window, double so_far)
{
    double scratch[4 * 2 * LONGEST_WINDOW];
    window = MIN(window, count);
    for (size_t first = 0; first + window <= count; first += LONGEST_WINDOW) {
        size_t length = MIN(LONGEST_WINDOW + window - 1, count - first);
        wy_extent bound = wy_extent_of(values + first, length);
        if (bound.most - bound.least <= so_far)
            continue;
        wy_extent swings = wy_extent_of(sliding_swings(values + first, length, window, scratch), length - window + 1);
        so_far = MAX(so_far, swings.most);
    }
    return so_far;
}
