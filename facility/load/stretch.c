#include "facility/load/stretch.h"

#include "core/simd.h"

enum { LANES = 24, PART = 8, LONGEST_WINDOW = 600 };

/* Lanes let the compiler use vectors while the order of the additions stays fixed. Their number divides a minute. */
WY_VECTORIZED static wy_summary summary_of_rows(const double *values, size_t rows)
{
    double least[LANES], most[LANES], sums[LANES];
#pragma omp simd
    for (size_t i = 0; i < LANES; i++)
        least[i] = most[i] = sums[i] = values[i];
    for (size_t row = 1; row < rows; row++) {
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            double value = values[row * LANES + i];
            least[i] = MIN(least[i], value);
            most[i] = MAX(most[i], value);
            sums[i] += value;
        }
    }
#pragma omp simd
    for (size_t i = 0; i < PART; i++) {
        size_t second = i + PART, third = second + PART;
        double low = MIN(least[i], least[second]), high = MAX(most[i], most[second]);
        least[i] = MIN(low, least[third]);
        most[i] = MAX(high, most[third]);
        sums[i] += sums[second] + sums[third];
    }
    wy_summary all = {{least[0], most[0]}, sums[0]};
    for (size_t i = 1; i < PART; i++)
        all = (wy_summary){wy_extent_of_both(all.extent, (wy_extent){least[i], most[i]}), all.sum + sums[i]};
    return all;
}

wy_summary wy_summary_of(const double *values, size_t count)
{
    wy_summary all = count < LANES ? (wy_summary){{*values, *values}} : summary_of_rows(values, count / LANES);
    for (size_t i = count - count % LANES; i < count; i++)
        all = (wy_summary){wy_extent_of_both(all.extent, (wy_extent){values[i], values[i]}), all.sum + values[i]};
    return all;
}

/* The extremes of the four runs that start `apart` from one another, of which the last starts at `last`. */
WY_INLINED wy_extent of_four(const double *least, const double *most, size_t apart, size_t last)
{
    size_t second = MIN(apart, last), third = MIN(2 * apart, last);
    double low = MIN(least[0], least[second]), other_low = MIN(least[third], least[last]);
    double high = MAX(most[0], most[second]), other_high = MAX(most[third], most[last]);
    return (wy_extent){MIN(low, other_low), MAX(high, other_high)};
}

/* The extremes of each run of values come from those of four runs a quarter as long, in place, in loops that
 * vectorize. */
WY_VECTORIZED static const double *sliding_swings(const double *values, size_t count, size_t window, double *scratch)
{
    scratch = wy_on_cache_line(scratch);
    double *next_least = scratch, *next_most = wy_on_cache_line(scratch + count);
    const double *least = values, *most = values;
    size_t run = 1;
    for (; 4 * run < window; run *= 4) {
        size_t runs = count - 4 * run + 1;
#pragma omp simd
        for (size_t i = 0; i < runs; i++) {
            wy_extent extent = of_four(least + i, most + i, run, 3 * run);
            next_least[i] = extent.least;
            next_most[i] = extent.most;
        }
        least = next_least;
        most = next_most;
    }
    size_t windows = count - window + 1;
#pragma omp simd
    for (size_t i = 0; i < windows; i++) {
        wy_extent extent = of_four(least + i, most + i, run, window - run);
        scratch[i] = extent.most - extent.least;
    }
    return scratch;
}

const double *wy_sliding_swings(const double *values, size_t count, size_t window, double *scratch)
{
    return sliding_swings(values, count, window, scratch);
}

double wy_largest_swing(const double *values, size_t count, size_t window, double so_far)
{
    double scratch[WY_SWING_SCRATCH(2 * LONGEST_WINDOW)];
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
