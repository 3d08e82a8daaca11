/* What readings lack: gaps within them, and times beyond their ends. */
#include <math.h>

#include "core/series.h"
#include "readers/series/readings.h"

#define MEAN_YEAR (365.2425 * WY_DAY)

int64_t wy_readings_intervals(const wy_readings *readings, size_t steps)
{
    return llround((double)steps * (double)readings->intervals / (double)readings->count);
}

bool wy_readings_next_gap(const wy_readings *readings, size_t *from, size_t *to)
{
    for (*from = *to; *from < readings->count && !isnan(readings->values[*from]);)
        ++*from;
    for (*to = *from; *to < readings->count && isnan(readings->values[*to]);)
        ++*to;
    return *to > *from;
}

void wy_readings_fill(wy_readings *readings, wy_fill fill)
{
    double *values = readings->values;
    for (size_t from, to = 0; fill != WY_FILL_NONE && wy_readings_next_gap(readings, &from, &to);) {
        double before = values[from ? from - 1 : to];
        double after = fill == WY_FILL_LINEAR && to < readings->count ? values[to] : before;
        for (size_t i = from; i < to; i++)
            values[i] =
                fill == WY_FILL_ZERO ? 0 : before + (after - before) * (double)(i - from + 1) / (double)(to - from + 1);
    }
}

/* How far `utc` lies beyond the axis: below zero before it, above zero after it. */
static wy_tick beyond(const wy_axis *axis, wy_tick utc)
{
    return utc - CLAMP(utc, axis->start_utc, axis->start_utc + axis->length - 1);
}

static wy_tick weeks_on(const wy_zone *zone, wy_tick utc, int64_t weeks)
{
    return wy_zone_to_utc(zone, utc + wy_zone_offset(zone, utc) + weeks * WY_WEEK);
}

/* The moment that stands in for `utc`, which may still lie beyond the axis. */
static wy_tick stand_in(const wy_axis *axis, const wy_zone *zone, wy_tick utc)
{
    wy_tick distance = beyond(axis, utc), inwards = distance < 0 ? 1 : -1;
    double years = ceil((double)(ABS(distance) - (axis->length < 52 * WY_WEEK ? WY_WEEK : WY_DAY)) / MEAN_YEAR);
    wy_tick moved = weeks_on(zone, utc, inwards * llround(years * MEAN_YEAR / WY_WEEK));
    distance = beyond(axis, moved);
    return distance ? weeks_on(zone, moved, distance < 0 ? 1 : -1) : moved;
}

bool wy_readings_lay(wy_readings *readings, const wy_period *period, GError **error)
{
    const wy_axis *had = &readings->axis;
    wy_tick step = had->step, end = period->start_utc + period->length;
    wy_tick start = had->start_utc + wy_floor_div(period->start_utc - had->start_utc, step) * step;
    wy_tick count = wy_steps(end - start, step);
    if (count > WY_MOST_READINGS)
        return wy_fail(error, "%s: the period has more than %d steps of %s; give longer intervals", readings->path,
                       WY_MOST_READINGS, wy_duration_text(step).text);
    g_autofree double *values = wy_series_new((size_t)count, error);
    if (!values)
        return false;
    for (wy_tick i = 0; i < count; i++) {
        wy_tick utc = start + i * step, source = beyond(had, utc) ? stand_in(had, period->zone, utc) : utc;
        if (beyond(had, source))
            return wy_fail(error, "%s runs from %s to %s, and has no day of the year like %s; give a whole year",
                           readings->path, wy_time_text(had->start_utc).text,
                           wy_time_text(had->start_utc + had->length).text, wy_time_text(utc).text);
        values[i] = readings->values[(source - had->start_utc) / step];
        readings->borrowed += source == utc ? 0 : MIN(utc + step, end) - MAX(utc, period->start_utc);
    }
    g_free(readings->values);
    readings->values = g_steal_pointer(&values);
    readings->count = (size_t)count;
    readings->axis = (wy_axis){start, count * step, step};
    return true;
}
