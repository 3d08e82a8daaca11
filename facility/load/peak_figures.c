/* Peaks, ramps and swings, by the length of their window. */
#include "core/series.h"
#include "facility/load/figures.h"
#include "facility/load/watch.h"

const wy_term wy_peak_terms[] = {
    {"peaks_kw.*", "kW", "Peak over *",
     "The highest mean of any window of that length: 1min, 15min and 1h, and at 0.1 s resolution 100ms, 1s and 10s. "
     "Windows are aligned to the period's start."},
    {"peak_times.*", "", "Time of the * peak", "The start of the first window that reaches that peak."},
    {"ramps_kw.*.rise", "kW", "Largest rise, *",
     "The most that a window's mean is above that of the one before; 0 if it never is. Windows are aligned, so a step "
     "within one is split in two; swings_kw has it whole."},
    {"ramps_kw.*.fall", "kW", "Largest fall, *",
     "The most that a window's mean is below that of the one before, as a positive number."},
    {"swings_kw.*", "kW", "Largest swing within *",
     "The largest maximum less minimum within any span of that length, aligned or not: 15min and 1h among the "
     "one-minute means, and at 0.1 s resolution 1s, 10s and 1min among the ticks."},
    {"peak_excerpt", "", "Ten minutes around the 100 ms peak", "Curve: every tick of those minutes."},
    {"peak_excerpt.time_s", "s", "Time from the peak", "The start of the tick, from peak_times.100ms."},
    {"peak_excerpt.it_kw", "kW", "IT power", "The mean over the tick."},
    {0},
};

static void report_window(const wy_load *load, wy_tick window, wy_extremes extremes, wy_result *result)
{
    wy_label name = wy_duration_text(window);
    const char *no_window = "the period is shorter than the window", *no_pair = "the period does not hold two windows";
    wy_result_set_or(result, extremes.peak_kw, no_window, "peaks_kw.%s", name.text);
    if (isfinite(extremes.peak_kw))
        wy_result_set_text(result, wy_time_text(load->period->start_utc + extremes.peak_at).text, "peak_times.%s",
                           name.text);
    else
        wy_result_set_absent(result, no_window, "peak_times.%s", name.text);
    bool has_pair = isfinite(extremes.rise_kw);
    wy_result_set_or(result, has_pair ? MAX(extremes.rise_kw, 0) : NAN, no_pair, "ramps_kw.%s.rise", name.text);
    wy_result_set_or(result, has_pair ? MAX(extremes.fall_kw, 0) : NAN, no_pair, "ramps_kw.%s.fall", name.text);
}

static void report_ticks(const wy_load *load, wy_result *result)
{
    const wy_tick_stats *stats = &load->ticks->stats;
    for (size_t i = 0; i < WY_SHORT_WINDOWS; i++)
        report_window(load, wy_short_windows[i], stats->extremes[i], result);
    for (size_t i = 0; i < WY_SWING_SPANS; i++)
        wy_result_set(result, stats->swings_kw[i], "swings_kw.%s", wy_duration_text(wy_swing_spans[i]).text);
    wy_spectrum_report(&load->ticks->spectrum, "", result);
    wy_frame *curve = wy_result_add_frame(result, "peak_excerpt", true);
    for (wy_tick i = 0; i < MIN(WY_EXCERPT, load->period->length); i++) {
        wy_frame_put(curve, "time_s", wy_seconds(stats->excerpt_from + i - stats->extremes[0].peak_at));
        wy_frame_put(curve, "it_kw", stats->excerpt_kw[i]);
    }
}

bool wy_report_peaks(const wy_load *load, wy_result *result, GError **error)
{
    wy_result_declare(result, wy_peak_terms);
    if (load->ticks)
        report_ticks(load, result);
    wy_tick length = load->period->length;
    report_window(load, WY_MINUTE, wy_extremes_of(load->it_kw, (size_t)wy_steps(length, WY_MINUTE), 0, WY_MINUTE),
                  result);

    /* A short last minute counts, as it is a row of the series. A few minutes must not pass for an hour's mean. */
    const wy_tick long_windows[] = {15 * WY_MINUTE, WY_HOUR};
    for (size_t i = 0; i < G_N_ELEMENTS(long_windows); i++) {
        g_autofree double *means =
            wy_series_downsample(load->it_kw, WY_MINUTE, long_windows[i], length, WY_MEAN, error);
        if (!means)
            return false;
        report_window(load, long_windows[i],
                      wy_extremes_of(means, (size_t)(length / long_windows[i]), 0, long_windows[i]), result);
    }
    wy_report_long_swings(load->it_kw, length, "", result);
    return true;
}
