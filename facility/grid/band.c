#include "facility/grid/band.h"

#include <math.h>

enum { SECTIONS = 4 }; /* two high-pass, then two low-pass */

/* gain x (1 + middle / z + 1 / z^2) / (1 + a1 / z + a2 / z^2) */
typedef struct {
    double middle, a1, a2;
} section;

struct wy_band {
    section sections[SECTIONS];
    double gain;                  /* of all sections */
    double past[SECTIONS + 1][2]; /* the last two values before each section, and after the last */
    bool has_begun;
    size_t window, oldest;
    double sum, squares[]; /* of the window, as a ring */
};

/* By the bilinear transform, with the edge warped to stay in place. */
static section design(double hz, double damping, bool is_high_pass, double *gain)
{
    double k = tan(G_PI * hz / WY_SECOND), divisor = 1 + damping * k + k * k;
    *gain *= (is_high_pass ? 1 : k * k) / divisor;
    return (section){is_high_pass ? -2 : 2, 2 * (k * k - 1) / divisor, (1 - damping * k + k * k) / divisor};
}

wy_band *wy_band_new(double low_hz, double high_hz, size_t window)
{
    wy_band *band = g_malloc0(sizeof *band + window * sizeof *band->squares);
    band->window = window;
    band->gain = 1;
    for (int i = 0; i < 2; i++) {
        double damping = 2 * cos(G_PI * (2 * i + 1) / 8);
        band->sections[i] = design(low_hz, damping, true, &band->gain);
        band->sections[2 + i] =
            high_hz < WY_HIGHEST_HZ ? design(high_hz, damping, false, &band->gain) : (section){0, 0, 1}; /* all-pass */
    }
    return band;
}

void wy_band_free(wy_band *band)
{
    g_free(band);
}

static inline double filter(section own, double value, const double *in, const double *out)
{
    return (value + in[1] + own.middle * in[0] - own.a2 * out[1]) - own.a1 * out[0];
}

void wy_band_take(wy_band *band, const double *kw, size_t count, double *mean_squares)
{
    if (!band->has_begun)
        band->past[0][0] = band->past[0][1] = kw[0];
    band->has_begun = true;
    /* A copy stays in registers. A ringing that has died away must not sink to denormal numbers, which are slow. */
    wy_band own = *band;
    double left = 0;
    for (int s = 1; s <= SECTIONS; s++)
        left += fabs(own.past[s][0]) + fabs(own.past[s][1]);
    for (int s = 1; s <= SECTIONS && left < 1e-12; s++)
        own.past[s][0] = own.past[s][1] = 0;

    double scale = own.gain * own.gain / (double)own.window;
    for (size_t i = 0; i < count; i++) {
        double value = kw[i];
#pragma GCC unroll 5
        for (int s = 0; s <= SECTIONS; s++) {
            double next = s < SECTIONS ? filter(own.sections[s], value, own.past[s], own.past[s + 1]) : value;
            own.past[s][1] = own.past[s][0];
            own.past[s][0] = value;
            value = next;
        }
        double square = value * value;
        own.sum += square - band->squares[own.oldest];
        band->squares[own.oldest] = square;
        own.oldest = own.oldest + 1 < own.window ? own.oldest + 1 : 0;
        mean_squares[i] = own.sum * scale;
    }
    *band = own;
}
