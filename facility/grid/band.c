/* The filters are four sections of the second order, by the bilinear transform. Their zeros are taken first, together,
 * as differences of the load, which are exact and vectorize. That leaves the poles as the only serial work. */
#include "facility/grid/band.h"

#include <math.h>
#include <string.h>

#include "core/simd.h"

enum { SECTIONS = 4, EARLIER = 8 };

/* 1 / (1 + a1 / z + a2 / z^2), with its last two outputs. */
typedef struct {
    double a1, a2, last, before_last;
} section;

struct wy_band {
    section sections[SECTIONS]; /* two high-pass, then two low-pass */
    double gain;                /* of them all */
    ptrdiff_t lag;              /* their zeros are (1 - z^-lag)^4: 2, or 1 without the low-pass */
    double earlier_kw[EARLIER];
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
    for (int i = 0; i < 2; i++) {
        double damping = 2 * cos(G_PI * (2 * i + 1) / 8);
        band->sections[i] = design(low_hz, damping, true, &band->gain);
        if (high_hz < WY_HIGHEST_HZ)
            band->sections[2 + i] = design(high_hz, damping, false, &band->gain);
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

WY_INLINED double take_pole(section *own, double value)
{
    value = (value - own->a2 * own->before_last) - own->a1 * own->last;
    own->before_last = own->last;
    own->last = value;
    return value;
}

/* Turns `values` into mean squares, in place. Copies keep the state in registers. */
WY_VECTORIZED static void take_poles(wy_band *band, double *values, size_t count)
{
    section a = band->sections[0], b = band->sections[1], c = band->sections[2], d = band->sections[3];
    double scale = band->gain * band->gain / (double)band->window, sum = band->sum;
    size_t oldest = band->oldest, window = band->window;
    for (size_t i = 0; i < count; i++) {
        double value = take_pole(&d, take_pole(&c, take_pole(&b, take_pole(&a, values[i])))), square = value * value;
        sum += square - band->squares[oldest];
        band->squares[oldest] = square;
        oldest = oldest + 1 < window ? oldest + 1 : 0;
        values[i] = sum * scale;
    }
    band->sections[0] = a;
    band->sections[1] = b;
    band->sections[2] = c;
    band->sections[3] = d;
    band->sum = sum;
    band->oldest = oldest;
}

void wy_band_take(wy_band *band, const double *kw, size_t count, double *mean_squares)
{
    double with_earlier_kw[EARLIER + WY_MINUTE];
    for (size_t i = 0; i < EARLIER; i++)
        with_earlier_kw[i] = band->has_begun ? band->earlier_kw[i] : kw[0];
    band->has_begun = true;
    memcpy(with_earlier_kw + EARLIER, kw, count * sizeof *kw);
    memcpy(band->earlier_kw, with_earlier_kw + count, sizeof band->earlier_kw);

    /* A ringing that has died away must not sink to denormal numbers, which are slow. */
    for (section *own = band->sections; own < band->sections + SECTIONS; own++)
        if (fabs(own->last) + fabs(own->before_last) < 1e-30)
            own->last = own->before_last = 0;
    take_zeros(with_earlier_kw + EARLIER, (ptrdiff_t)count, band->lag, mean_squares);
    take_poles(band, mean_squares, count);
}
