#include "facility/load/watch.h"

static const wy_tick long_windows[] = {15 * WY_MINUTE, WY_HOUR};

/* The highest mean of the aligned windows of `each` values, or `so_far` if that is higher. The last may be short. */
static double highest_mean(const double *values, size_t count, size_t each, double so_far)
{
    for (size_t first = 0; first < count; first += each) {
        size_t own = MIN(each, count - first);
        wy_summary window = wy_summary_of(values + first, own);
        if (window.sum > so_far * (double)own) /* no mean is above the highest value, however it is rounded */
            so_far = fmax(so_far, fmin(window.sum / (double)own, window.extent.most));
    }
    return so_far;
}

/* No span that ends in this minute swings more than it and the one before do together. */
static void take_ticks(wy_watch *watch, wy_stretch minute)
{
    size_t count = wy_stretch_count(minute);
    wy_extent own = wy_step_series_take(&watch->series, minute), last = minute.from ? watch->last_minute : own;
    watch->last_minute = own;
    watch->peaks_kw[0] = MAX(watch->peaks_kw[0], own.most);
    for (size_t i = 1; i < WY_SHORT_WINDOWS; i++)
        if (own.most > watch->peaks_kw[i])
            watch->peaks_kw[i] = highest_mean(minute.kw, count, (size_t)wy_short_windows[i], watch->peaks_kw[i]);
    for (size_t i = 0; i < WY_SWING_SPANS; i++) {
        size_t window = (size_t)wy_swing_spans[i], back = minute.from ? window - 1 : 0;
        if (MAX(own.most, last.most) - MIN(own.least, last.least) > watch->swings_kw[i])
            watch->swings_kw[i] = wy_largest_swing(minute.kw - back, count + back, window, watch->swings_kw[i]);
    }
}

void wy_watch_take(wy_watch *watch, wy_stretch stretch)
{
    watch->has_ticks = stretch.step == 1;
    if (!watch->has_ticks)
        wy_step_series_take(&watch->series, stretch);
    for (wy_tick from = stretch.from; watch->has_ticks && from < stretch.to; from += WY_MINUTE)
        take_ticks(watch, (wy_stretch){stretch.kw + (from - stretch.from), from, MIN(from + WY_MINUTE, stretch.to), 1});
}

void wy_report_long_swings(const double *minutes, wy_tick length, const char *lead, wy_result *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(long_windows); i++) {
        size_t window = (size_t)(long_windows[i] / WY_MINUTE);
        wy_result_set(result, wy_largest_swing(minutes, (size_t)wy_steps(length, WY_MINUTE), window, 0),
                      "%sswings_kw.%s", lead, wy_duration_text(long_windows[i]).text);
    }
}

static void set_peak(wy_result *result, const char *lead, wy_tick window, double kw, const char *no_peak)
{
    wy_result_set_or(result, no_peak ? NAN : kw, no_peak ? no_peak : "the period is shorter than the window",
                     "%speaks_kw.%s", lead, wy_duration_text(window).text);
}

void wy_report_watch(const wy_watch *watch, const char *lead, const char *no_peak, wy_result *result)
{
    wy_tick length = watch->series.length;
    for (size_t i = 0; watch->has_ticks && i < WY_SHORT_WINDOWS; i++)
        set_peak(result, lead, wy_short_windows[i], watch->peaks_kw[i], no_peak);
    set_peak(result, lead, WY_MINUTE, wy_extent_of(watch->minutes, (size_t)wy_steps(length, WY_MINUTE)).most, no_peak);
    for (size_t i = 0; i < G_N_ELEMENTS(long_windows); i++) {
        size_t each = (size_t)(long_windows[i] / WY_MINUTE), count = (size_t)(length / long_windows[i]) * each;
        set_peak(result, lead, long_windows[i], count ? highest_mean(watch->minutes, count, each, 0) : NAN, no_peak);
    }
    for (size_t i = 0; watch->has_ticks && i < WY_SWING_SPANS; i++)
        wy_result_set(result, watch->swings_kw[i], "%sswings_kw.%s", lead, wy_duration_text(wy_swing_spans[i]).text);
    wy_report_long_swings(watch->minutes, length, lead, result);
}
