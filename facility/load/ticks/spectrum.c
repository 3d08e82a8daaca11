#include "facility/load/ticks/spectrum.h"

#include <gsl/gsl_fft_real.h>
#include <math.h>

const wy_term wy_spectrum_terms[] = {
    {"spectrum.peak_hz", "Hz", "Strongest frequency",
     "Where the load's spectral density is highest, from 0.01 to 5 Hz."},
    {"spectrum.peak_period_s", "s", "Its period", "1 / spectrum.peak_hz."},
    {"spectrum.peak_kw2_per_hz", "kW²/Hz", "Its density", "The spectral density at that frequency."},
    {"spectrum.rms_kw", "kW", "Fluctuation from 0.01 to 5 Hz", "The root of the density's integral over that band."},
    {"spectral_density", "", "Spectrum of the IT load", "Curve: Welch's estimate, one-sided."},
    {"spectral_density.frequency_hz", "Hz", "Frequency", "The centre of the bin."},
    {"spectral_density.kw2_per_hz", "kW²/Hz", "Power spectral density", "The variance of the load for each Hz."},
    {0},
};

enum { SHORTEST_SEGMENT = 16, MOST_SEGMENTS = 512 };
#define LOWEST_HZ 0.01

void wy_spectrum_init(wy_spectrum *spectrum, wy_tick period_length)
{
    size_t length = (size_t)period_length, ticks = WY_LONGEST_SEGMENT;
    while (ticks > length && ticks > SHORTEST_SEGMENT)
        ticks /= 2;
    size_t overlapping = length < ticks ? 0 : 1 + (length - ticks + ticks / 2 - 1) / (ticks / 2); /* by half or more */
    *spectrum = (wy_spectrum){period_length, ticks, MIN(overlapping, MOST_SEGMENTS), g_new(double, ticks)};
    spectrum->periodograms = g_new0(float, spectrum->count *(ticks / 2 + 1));

    /* Hann's taper, scaled so that squared magnitudes are a two-sided density: its mean square is 3/8. */
    double scale = 1 / sqrt(WY_SECOND * 0.375 * (double)ticks);
    for (size_t i = 0; i < ticks; i++)
        spectrum->taper[i] = scale * (1 - cos(2 * G_PI * (double)i / (double)ticks)) / 2;
}

void wy_spectrum_clear(wy_spectrum *spectrum)
{
    g_free(spectrum->taper);
    g_free(spectrum->periodograms);
}

static wy_tick segment_end(const wy_spectrum *spectrum, size_t index)
{
    wy_tick ticks = (wy_tick)spectrum->ticks, gaps = (wy_tick)MAX(spectrum->count - 1, 1);
    return ticks + (spectrum->period_length - ticks) * (wy_tick)index / gaps;
}

static void take_segment(const wy_spectrum *spectrum, const double *kw, float *periodogram)
{
    /* The least-squares line goes first, or the daily rise and fall would leak into the lowest bins. */
    size_t ticks = spectrum->ticks;
    double n = (double)ticks, middle = (n - 1) / 2, mean = 0, slope = 0, values[WY_LONGEST_SEGMENT];
    for (size_t i = 0; i < ticks; i++) {
        mean += kw[i] / n;
        slope += ((double)i - middle) * (kw[i] - kw[0]);
    }
    slope /= n * (n * n - 1) / 12;
    for (size_t i = 0; i < ticks; i++)
        values[i] = spectrum->taper[i] * (kw[i] - mean - slope * ((double)i - middle));

    gsl_fft_real_radix2_transform(values, 1, ticks); /* real parts ascend from the front, imaginary from the back */
    for (size_t bin = 1; bin < ticks / 2; bin++)
        periodogram[bin] = (float)(2 * (values[bin] * values[bin] + values[ticks - bin] * values[ticks - bin]));
    periodogram[ticks / 2] = (float)(values[ticks / 2] * values[ticks / 2]);
}

/* The load is in `floats`, or else in `doubles`. */
static void take(const wy_spectrum *spectrum, const float *floats, const double *doubles, wy_tick from, wy_tick to)
{
    size_t before = (size_t)(from * (wy_tick)spectrum->count / spectrum->period_length);
    for (size_t i = before - MIN(before, 4); i < spectrum->count && segment_end(spectrum, i) <= to; i++) {
        if (segment_end(spectrum, i) <= from)
            continue;
        wy_tick ticks = (wy_tick)spectrum->ticks, first = segment_end(spectrum, i) - from - ticks;
        g_autofree double *kw = g_new0(double, ticks);
        for (wy_tick at = 0; at < ticks; at++)
            kw[at] = floats ? floats[first + at] : doubles[first + at];
        take_segment(spectrum, kw, spectrum->periodograms + i * (spectrum->ticks / 2 + 1));
    }
}

void wy_spectrum_take(const wy_spectrum *spectrum, const float *kw, wy_tick from, wy_tick to)
{
    take(spectrum, kw, NULL, from, to);
}

void wy_spectrum_take_doubles(const wy_spectrum *spectrum, const double *kw, wy_tick from, wy_tick to)
{
    take(spectrum, NULL, kw, from, to);
}

void wy_spectrum_report(const wy_spectrum *spectrum, const char *lead, wy_result *result)
{
    wy_result_declare(result, wy_spectrum_terms);
    size_t bins = spectrum->ticks / 2 + 1;
    g_autofree double *density = g_new0(double, bins);
    for (size_t i = 0; i < spectrum->count; i++)
        for (size_t bin = 0; bin < bins; bin++)
            density[bin] += spectrum->periodograms[i * bins + bin] / (double)spectrum->count;

    double bin_hz = WY_SECOND / (double)spectrum->ticks, strongest = 0, strongest_hz = NAN, variance = 0;
    g_autofree char *name = g_strconcat(lead, "spectral_density", NULL);
    wy_frame *curve = spectrum->count ? wy_result_add_frame(result, name, true) : NULL;
    for (size_t bin = (size_t)ceil(LOWEST_HZ / bin_hz); curve && bin < bins; bin++) {
        wy_frame_put(curve, "frequency_hz", (double)bin * bin_hz);
        wy_frame_put(curve, "kw2_per_hz", density[bin]);
        variance += density[bin] * bin_hz;
        if (density[bin] > strongest) {
            strongest = density[bin];
            strongest_hz = (double)bin * bin_hz;
        }
    }
    const char *reason =
        curve ? "the load is steady in every segment that was sampled" : "the period is too short for a spectrum";
    wy_result_set_or(result, strongest_hz, reason, "%sspectrum.peak_hz", lead);
    wy_result_set_or(result, 1 / strongest_hz, reason, "%sspectrum.peak_period_s", lead);
    wy_result_set_or(result, strongest > 0 ? strongest : NAN, reason, "%sspectrum.peak_kw2_per_hz", lead);
    wy_result_set_or(result, curve ? sqrt(variance) : NAN, reason, "%sspectrum.rms_kw", lead);
}
