/* The filters are four sections of the second order, by the bilinear transform. Their zeros are taken first, together,
 * as differences of the load, which are exact and vectorize. That leaves the poles as the only serial work. */
#include "facility/grid/band.h"

#include <math.h>

#include "core/simd.h"

/* The sections run side by side in the lanes of a vector, each two ticks behind the one that feeds it. */
enum { SECTIONS = 4, DELAY = 2 * (SECTIONS - 1), EARLIER = 8 };
typedef double lanes __attribute__((vector_size(SECTIONS * sizeof(double)), aligned(sizeof(double))));

/* 1 / (1 + a1 / z + a2 / z^2) */
typedef struct {
    double a1, a2;
} section;

struct wy_band {
    lanes a1, a2;            /* two high-pass, then two low-pass */
    lanes last, before_last; /* their outputs */
    double gain;             /* of them all */
    ptrdiff_t lag;           /* their zeros are (1 - z^-lag)^4: 2, or 1 without the low-pass */
    bool has_begun;
    size_t window, oldest;
    double sum, squares[]; /* of the window, as a ring */
};

static section design(double hz, double damping, bool is_high_pass, double *gain)
{
    double k = tan(G_PI * hz / WY_SECOND), divisor = 1 + damping * k + k * k;
    *gain *= (is_high_pass ? 1 : k * k) / divisor;
    return (section){2 * (k * k - 1) / divisor, (1 - damping * k + k * k) / divisor};
}

wy_band *wy_band_new(double low_hz, double high_hz, size_t window)
{
    wy_band *band = g_malloc0(sizeof *band + window * sizeof *band->squares);
    band->window = window;
    band->gain = 1;
    band->lag = high_hz < WY_HIGHEST_HZ ? 2 : 1;
    for (int i = 0; i < (high_hz < WY_HIGHEST_HZ ? SECTIONS : 2); i++) {
        section own = design(i < 2 ? low_hz : high_hz, 2 * cos(G_PI * (2 * (i % 2) + 1) / 8), i < 2, &band->gain);
        band->a1[i] = own.a1;
        band->a2[i] = own.a2;
    }
    return band;
}

void wy_band_free(wy_band *band)
{
    g_free(band);
}

WY_VECTORIZED static void take_zeros(const double *kw, ptrdiff_t count, ptrdiff_t lag, double *values)
{
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; i++) {
        double first = kw[i] - kw[i - lag], second = kw[i - lag] - kw[i - 2 * lag];
        double third = kw[i - 2 * lag] - kw[i - 3 * lag], fourth = kw[i - 3 * lag] - kw[i - 4 * lag];
        values[i] = (first - fourth) - 3 * (second - third);
    }
}

/* Turns `values` into mean squares, in place. To finish the last ticks it runs on past them, and the next call goes
 * back to there. Copies keep the state in registers. */
WY_VECTORIZED static void take_poles(wy_band *band, double *values, size_t count)
{
    lanes a1 = band->a1, a2 = band->a2, last = band->last, before_last = band->before_last;
    double scale = band->gain * band->gain / (double)band->window, sum = band->sum;
    size_t oldest = band->oldest, window = band->window;
    for (size_t i = 0; i < count + DELAY; i++) {
        if (G_UNLIKELY(i == count)) {
            band->last = last;
            band->before_last = before_last;
        }
        lanes fed = {values[MIN(i, count - 1)], before_last[0], before_last[1], before_last[2]};
        lanes next = (fed - a2 * before_last) - a1 * last;
        before_last = last;
        last = next;
        if (G_UNLIKELY(i < DELAY))
            continue;
        double square = next[SECTIONS - 1] * next[SECTIONS - 1];
        sum += square - band->squares[oldest];
        band->squares[oldest] = square;
        if (G_UNLIKELY(++oldest == window))
            oldest = 0;
        values[i - DELAY] = sum * scale;
    }
    band->sum = sum;
    band->oldest = oldest;
}

void wy_band_take(wy_band *band, const double *kw, size_t count, double *mean_squares)
{
    double steady_kw[EARLIER + WY_MINUTE];
    for (size_t i = 0; !band->has_begun && i < EARLIER + count; i++)
        steady_kw[i] = kw[MAX(i, EARLIER) - EARLIER];
    take_zeros(band->has_begun ? kw : steady_kw + EARLIER, (ptrdiff_t)count, band->lag, mean_squares);
    band->has_begun = true;

    /* A ringing that has died away must not sink to denormal numbers, which are slow. */
    for (int i = 0; i < SECTIONS; i++)
        if (fabs(band->last[i]) + fabs(band->before_last[i]) < 1e-30)
            band->last[i] = band->before_last[i] = 0;
    take_poles(band, mean_squares, count);
}
