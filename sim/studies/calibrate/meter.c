#include "sim/studies/calibrate/meter.h"

#include <math.h>

#include "core/series.h"

/* A step counts if so much of it was read, so that a fast meter may drop a sample here and there. */
#define LEAST_READ_SHARE 0.9

/* Readings that follow each other, of which a row has `share`: 1, unless it is one reading on the row's edge. */
typedef struct {
    wy_tick from_utc, to_utc;
    size_t row;
    double share;
} span;

static wy_tick interval_of(const wy_readings *readings)
{
    return *readings->spread_from.text ? WY_DAY : readings->axis.step;
}

wy_tick wy_meter_usual_step(const wy_readings *readings)
{
    return MAX(15 * WY_MINUTE, interval_of(readings));
}

static bool check_readings(const wy_readings *readings, wy_tick step, wy_result *notes, GError **error)
{
    if (g_str_equal(readings->spread_from.text, "month"))
        return wy_fail(error,
                       "%s has a reading a month, which cannot be set against jobs; give intervals of a day or less",
                       readings->path);
    if (step < interval_of(readings) || (*readings->spread_from.text && step % WY_DAY))
        return wy_fail(error, "--step %s does not hold whole readings of %s, which has one every %s; try --step %s",
                       wy_duration_text(step).text, readings->path, wy_duration_text(interval_of(readings)).text,
                       wy_duration_text(wy_meter_usual_step(readings)).text);
    size_t zeros = 0;
    for (size_t i = 0; i < readings->count; i++) {
        if (readings->values[i] < 0)
            return wy_fail(error,
                           "%s reads %g kW at %s; give the power that was drawn, or empty the cell if it marks a gap",
                           readings->path, readings->values[i],
                           wy_time_text(readings->axis.start_utc + (wy_tick)i * readings->axis.step).text);
        zeros += readings->values[i] == 0;
    }
    if (zeros)
        wy_result_warn(
            notes, "the meter reads 0 kW in %zu intervals, which count as readings; empty those cells if it was out",
            (size_t)wy_readings_intervals(readings, zeros));
    return true;
}

static void add_span(wy_meter *meter, span next)
{
    span *last = meter->spans->len ? &g_array_index(meter->spans, span, meter->spans->len - 1) : NULL;
    if (last && last->row == next.row && last->share == next.share && last->to_utc == next.from_utc)
        last->to_utc = next.to_utc;
    else
        g_array_append_val(meter->spans, next);
}

/* Adds the step from `from_utc` as the next row, unless too little of it was read within the period. */
static void add_row(wy_meter *meter, const wy_readings *readings, const wy_period *period, wy_tick from_utc)
{
    const wy_axis *read = &readings->axis;
    guint spans_before = meter->spans->len;
    wy_tick to_utc = from_utc + meter->axis.step, found = 0;
    double sum = 0;
    for (int64_t i = MAX((from_utc - read->start_utc) / read->step, 0); i < (int64_t)readings->count; i++) {
        wy_tick begins = read->start_utc + i * read->step, ends = begins + read->step;
        if (begins >= to_utc)
            break;
        if (isnan(readings->values[i]) || begins < period->start_utc || ends > period->start_utc + period->length)
            continue;
        wy_tick within = MIN(ends, to_utc) - MAX(begins, from_utc);
        add_span(meter, (span){begins, ends, meter->rows, (double)within / (double)read->step});
        found += within;
        sum += (double)within * readings->values[i];
    }
    if ((double)found < LEAST_READ_SHARE * (double)meter->axis.step) {
        g_array_set_size(meter->spans, spans_before);
        return;
    }
    if (!meter->rows)
        meter->axis.start_utc = from_utc;
    meter->axis.length = to_utc - meter->axis.start_utc;
    meter->steps[meter->rows] = (size_t)((from_utc - meter->axis.start_utc) / meter->axis.step);
    meter->kw[meter->rows++] = sum / (double)found;
}

static bool split(wy_meter *meter, wy_tick split_utc, GError **error)
{
    meter->fitted = split_utc == WY_NEVER ? meter->rows / 2 : 0;
    while (split_utc != WY_NEVER && meter->fitted < meter->rows && wy_meter_time(meter, meter->fitted) < split_utc)
        meter->fitted++;
    if (meter->fitted && meter->fitted < meter->rows)
        return true;
    return wy_fail(error, "--fit-until %s leaves nothing to %s; choose a time between %s and %s",
                   wy_time_text(split_utc).text, meter->fitted ? "judge the model on" : "fit",
                   wy_time_text(meter->axis.start_utc).text, wy_time_text(wy_meter_time(meter, meter->rows - 1)).text);
}

wy_meter *wy_meter_new(const wy_readings *readings, const wy_period *period, wy_tick step, wy_tick split_utc,
                       wy_result *notes, GError **error)
{
    step = step == WY_UNSET ? wy_meter_usual_step(readings) : step;
    if (!check_readings(readings, step, notes, error))
        return NULL;

    /* Steps begin at round times of UTC, but shift with the meter's intervals if they hold whole ones. */
    wy_tick begins = readings->axis.start_utc, ends = begins + readings->axis.length;
    wy_tick phase = step % interval_of(readings) ? 0 : begins % interval_of(readings);
    wy_tick period_end = period->start_utc + period->length;
    int64_t first = MAX(wy_floor_div(begins - phase, step), -wy_floor_div(phase - period->start_utc, step));
    int64_t end = MIN(-wy_floor_div(phase - ends, step), wy_floor_div(period_end - phase, step));
    if (end - first > WY_MOST_METER_STEPS)
        return wy_fail(error, "a fit takes at most %d steps; lengthen --step, or shorten the period",
                       WY_MOST_METER_STEPS);

    size_t most = (size_t)MAX(end - first, 0);
    g_autoptr(wy_meter) meter = g_new(wy_meter, 1);
    *meter = (wy_meter){{.step = step},
                        .steps = g_new(size_t, most),
                        .kw = g_new(double, most),
                        .spans = g_array_new(FALSE, FALSE, sizeof(span))};
    for (int64_t i = first; i < end; i++)
        add_row(meter, readings, period, phase + i * step);
    if (meter->rows < 2)
        return wy_fail(
            error,
            "%s runs from %s to %s and the period from %s to %s, and they share %zu whole steps of %s; check "
            "both time zones, or set period to log",
            readings->path, wy_time_text(begins).text, wy_time_text(ends).text, wy_time_text(period->start_utc).text,
            wy_time_text(period_end).text, meter->rows, wy_duration_text(step).text);
    if (begins + step <= period->start_utc || ends - step >= period_end)
        wy_result_mention(notes, "the period runs from %s to %s, and the meter's readings outside it are not used",
                          wy_time_text(period->start_utc).text, wy_time_text(period_end).text);
    return split(meter, split_utc, error) ? g_steal_pointer(&meter) : NULL;
}

void wy_meter_free(wy_meter *meter)
{
    if (!meter)
        return;
    g_free(meter->steps);
    g_free(meter->kw);
    g_array_unref(meter->spans);
    g_free(meter);
}

double *wy_meter_average(const wy_meter *meter, const double *values, const wy_axis *axis)
{
    double *means = g_new0(double, meter->rows);
    g_autofree double *ticks = g_new0(double, meter->rows);
    for (guint i = 0; i < meter->spans->len; i++) {
        const span *read = &g_array_index(meter->spans, span, i);
        means[read->row] += read->share * wy_series_integral(values, axis->step, read->from_utc - axis->start_utc,
                                                             read->to_utc - axis->start_utc);
        ticks[read->row] += read->share * (double)(read->to_utc - read->from_utc);
    }
    for (size_t row = 0; row < meter->rows; row++)
        means[row] /= ticks[row];
    return means;
}
