#include "output/report/chart/bins.h"

#include <math.h>

#include "core/series.h"
#include "core/simd.h"

enum { MOST_BINS = 700, MOST_DAYS = 400, HOURS = 24 };

static wy_tick bin_length(wy_tick step, wy_tick length)
{
    static const wy_tick round[] = {5,           WY_SECOND,     5 * WY_SECOND,  15 * WY_SECOND,
                                    WY_MINUTE,   5 * WY_MINUTE, 15 * WY_MINUTE, WY_HOUR,
                                    3 * WY_HOUR, 6 * WY_HOUR,   WY_DAY,         WY_WEEK};
    wy_tick least = step * wy_steps(wy_steps(length, step), MOST_BINS);
    for (size_t i = 0; least > step && i < G_N_ELEMENTS(round); i++)
        if (round[i] >= least && round[i] % step == 0 && round[i] <= 8 * least)
            return round[i];
    return least;
}

WY_VECTORIZED static wy_point range_of(const double *low, const double *high, wy_tick count)
{
    double least = *low, most = *high;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (wy_tick i = 0; i < count; i++) {
        least = MIN(least, low[i]);
        most = MAX(most, high[i]);
    }
    return (wy_point){.low = least, .high = most};
}

wy_tick wy_bin_series(const wy_axis *axis, wy_tick from, wy_tick to, const double *mean, const double *low,
                      const double *high, GArray *points)
{
    wy_tick bin = bin_length(axis->step, to - from);
    for (; from < to; from += bin) {
        wy_tick length = MIN(bin, to - from), first = from / axis->step;
        wy_point point = {.low = NAN, .high = NAN};
        if (low && high)
            point = range_of(low + first, high + first, wy_steps(length, axis->step));
        point.x = (double)(axis->start_utc + from);
        point.y = wy_series_integral(mean, axis->step, from, from + length) / (double)length;
        g_array_append_val(points, point);
    }
    return bin;
}

void wy_bin_hours(const wy_axis *axis, const wy_zone *zone, const double *values, wy_chart *chart)
{
    if (axis->step > WY_HOUR || axis->length < 2 * WY_DAY)
        return;
    wy_tick last = axis->start_utc + axis->length - 1;
    int64_t first_day = wy_floor_div(axis->start_utc + wy_zone_offset(zone, axis->start_utc), WY_DAY);
    int64_t days = wy_floor_div(last + wy_zone_offset(zone, last), WY_DAY) - first_day + 1;
    int64_t together = days <= MOST_DAYS ? 1 : 7 * wy_steps(days, 7 * (int64_t)MOST_DAYS),
            columns = wy_steps(days, together);

    /* An hour that the clocks repeat is the mean of both, and one that they skip stays empty. */
    g_autofree double *ticks = g_new0(double, HOURS *columns);
    chart->cells = g_new0(double, HOURS *columns);
    for (wy_tick from = 0, to; from < axis->length; from = to) {
        wy_tick local = axis->start_utc + from + wy_zone_offset(zone, axis->start_utc + from);
        int64_t hour = wy_floor_div(local, WY_HOUR), day = wy_floor_div(hour, HOURS);
        int64_t cell = (hour - HOURS * day) * columns + CLAMP(day - first_day, 0, days - 1) / together;
        to = MIN(from + (hour + 1) * WY_HOUR - local, axis->length);
        chart->cells[cell] += wy_series_integral(values, axis->step, from, to);
        ticks[cell] += (double)(to - from);
    }
    for (int64_t cell = 0; cell < HOURS * columns; cell++)
        chart->cells[cell] = ticks[cell] ? chart->cells[cell] / ticks[cell] : NAN;

    chart->columns = (size_t)columns;
    chart->x.kind = WY_TIME;
    chart->x.least = (double)(first_day * WY_DAY);
    chart->x.most = (double)((first_day + columns * together) * WY_DAY);
    if (!chart->x.title)
        chart->x.title =
            together == 1 ? g_strdup("Day") : g_strdup_printf("Day (a cell is the mean of %d days)", (int)together);
    if (!chart->y.title)
        chart->y.title = g_strdup_printf("Hour (%s)", wy_zone_name(zone));
    for (int hour = 0; hour < HOURS; hour++) {
        g_autofree char *name = g_strdup_printf("%02d:00", hour);
        wy_scale_category(&chart->y, name);
    }
}
