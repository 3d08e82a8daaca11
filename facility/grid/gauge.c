#include "facility/grid/gauge.h"

#include <math.h>
#include <string.h>

#include "core/simd.h"

/* Samples are judged a batch at a time. Batches start at multiples of this, so results do not depend on stretches. */
enum { BATCH = 600 };

static size_t minute_samples(const wy_gauge *gauge)
{
    return (size_t)(WY_MINUTE / gauge->step);
}

/* At least as long as a window, so that looking back costs no more than the batch itself. */
static size_t batch_samples(const wy_gauge *gauge)
{
    return gauge->band ? BATCH : (gauge->reach / BATCH + 1) * BATCH;
}

void wy_gauge_init(wy_gauge *gauge, const wy_rule_part *part, wy_tick step, const wy_step_series *series)
{
    size_t span = (size_t)(part->span / step);
    *gauge = (wy_gauge){part, step, .worst = NAN, .series = series};
    /* One mean has no swing, so a span of one sample takes two. */
    gauge->reach = part->measure == WY_RAMP ? span + minute_samples(gauge) - 1 : MAX(span - 1, 1);
    gauge->margin = MAX(gauge->reach / 2, step == 1 ? (size_t)WY_MINUTE : 30);
    if (part->excerpt)
        gauge->margin = ((size_t)(part->excerpt / step) - gauge->reach - 1) / 2;
    gauge->band = part->measure == WY_BAND ? wy_band_new(part->low_hz, part->high_hz, span) : NULL;
    gauge->memory = g_new(double, WY_DOUBLES_IN_A_LINE + WY_SWING_SCRATCH(batch_samples(gauge) + gauge->reach));
    gauge->scratch = wy_on_cache_line(gauge->memory);
    gauge->before_kw = g_new(double, gauge->reach + 2 * gauge->margin + 1);
    gauge->after_kw = g_new(double, gauge->reach + 2 * gauge->margin + 1);
}

void wy_gauge_clear(wy_gauge *gauge)
{
    wy_band_free(gauge->band);
    g_free(gauge->memory);
    g_free(gauge->before_kw);
    g_free(gauge->after_kw);
}

/* The running sum starts afresh with each BATCH of the period, from `first` on, so that no rounding piles up. */
static const double *ramps_of(const wy_gauge *gauge, const double *kw, size_t first, size_t count)
{
    size_t minute = minute_samples(gauge), span = gauge->reach + 1 - minute;
    double scale = 1 / (double)span, change = 0;
    const double *late = kw + span, *early = kw; /* the starts of the two minutes */
    for (size_t i = 0; i < count;) {
        change = wy_sum_of(late + i, minute) - wy_sum_of(early + i, minute);
        gauge->scratch[i] = fabs(change) * scale;
        size_t end = MIN(count, i + BATCH - (first + i) % BATCH);
        for (i++; i < end; i++) {
            change += (late[i + minute - 1] - late[i - 1]) - (early[i + minute - 1] - early[i - 1]);
            gauge->scratch[i] = fabs(change) * scale;
        }
    }
    return gauge->scratch;
}

/* The maximum of each run of samples comes from those of two shorter runs. */
WY_VECTORIZED static const double *falls_of(const double *kw, size_t count, size_t reach, double *most)
{
    memcpy(most, kw, (count + reach) * sizeof *kw);
    for (size_t run = 1, shift; run <= reach; run += shift) {
        shift = MIN(run, reach + 1 - run);
        size_t runs = count + reach + 1 - run - shift;
#pragma omp simd
        for (size_t i = 0; i < runs; i++) {
            double early = most[i], late = most[i + shift];
            most[i] = MAX(early, late);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        most[i] -= kw[i + reach];
    return most;
}

/* The values of the `count` windows that start at `kw`, or NULL if none can be above the limit or the worst so far. */
static const double *measure(const wy_gauge *gauge, const double *kw, size_t first, size_t count)
{
    wy_extent extent = wy_step_series_extent(gauge->series, (wy_tick)(first - gauge->reach) * gauge->step,
                                             (wy_tick)(first + count) * gauge->step);
    bool is_ramp = gauge->part->measure == WY_RAMP;
    double bound = (extent.most - extent.least) * (is_ramp ? (double)WY_MINUTE / (double)gauge->part->span : 1);
    if (bound <= gauge->worst && bound <= gauge->part->limit)
        return NULL;
    if (gauge->part->measure == WY_FALL)
        return falls_of(kw, count, gauge->reach, gauge->scratch);
    return is_ramp ? ramps_of(gauge, kw, first, count)
                   : wy_sliding_swings(kw, count + gauge->reach, gauge->reach + 1, gauge->scratch);
}

/* `values` are of the windows that end with the samples from `first` on; those of a band are squares. */
static void tally(wy_gauge *gauge, const double *values, size_t first, size_t count, wy_tick end)
{
    double limit = gauge->part->limit, most = values ? wy_extent_of(values, count).most : -INFINITY;
    double highest = gauge->band ? sqrt(MAX(most, 0)) : most;
    if (values && !(highest <= gauge->worst)) {
        size_t at = 0;
        while (values[at] < most)
            at++;
        gauge->worst = highest;
        gauge->worst_at = (wy_tick)(first + at) * gauge->step;
    }
    if (!values || highest <= limit) {
        gauge->is_above = false;
        return;
    }
    limit *= gauge->band ? limit : 1;
    int64_t above = 0, events = 0;
    bool was_above = gauge->is_above;
    for (size_t i = 0; i < count; i++) {
        bool is_above = values[i] > limit;
        above += is_above;
        events += is_above > was_above;
        was_above = is_above;
    }
    wy_tick lacking = MAX((wy_tick)(first + count) * gauge->step - end, 0); /* of a short last minute */
    gauge->ticks_above += above * gauge->step - (was_above ? lacking : 0);
    gauge->events += events;
    gauge->is_above = was_above;
}

static void keep_excerpt(wy_gauge *gauge, wy_stretch stretch, const double *before_kw)
{
    wy_tick step = stretch.step, margin = (wy_tick)gauge->margin * step;
    if (gauge->worst_at >= stretch.from)
        gauge->excerpt_from = gauge->excerpt_to = MAX(gauge->worst_at - (wy_tick)gauge->reach * step - margin, 0);
    wy_tick to = MIN(gauge->worst_at + step + margin, wy_steps(stretch.to, step) * step);
    if (to <= gauge->excerpt_to)
        return;
    ptrdiff_t kept = (gauge->excerpt_to - gauge->excerpt_from) / step, at = (gauge->excerpt_to - stretch.from) / step;
    size_t bytes = (size_t)((to - gauge->excerpt_to) / step) * sizeof *before_kw;
    memcpy(gauge->before_kw + kept, before_kw + at, bytes);
    memcpy(gauge->after_kw + kept, stretch.kw + at, bytes);
    gauge->excerpt_to = to;
}

void wy_gauge_take(wy_gauge *gauge, wy_stretch stretch, const double *before_kw)
{
    size_t start = (size_t)(stretch.from / stretch.step), end = start + wy_stretch_count(stretch);
    for (size_t from = start, to; from < end; from = to) {
        to = MIN(from + batch_samples(gauge), end);
        if (gauge->band)
            wy_band_take(gauge->band, stretch.kw + (from - start), to - from, gauge->scratch);
        size_t first = MAX(from, gauge->reach); /* the first sample that ends a whole window */
        if (first >= to)
            continue;
        const double *values = gauge->band
                                   ? gauge->scratch + (first - from)
                                   : measure(gauge, stretch.kw + (first - start) - gauge->reach, first, to - first);
        tally(gauge, values, first, to - first, stretch.to);
    }
    if (!isnan(gauge->worst))
        keep_excerpt(gauge, stretch, before_kw);
}

double wy_gauge_worst_swing(const wy_gauge *gauge, const double *excerpt_kw)
{
    size_t first = (size_t)((gauge->worst_at - gauge->excerpt_from) / gauge->step) - gauge->reach;
    wy_extent extent = wy_extent_of(excerpt_kw + first, gauge->reach + 1);
    return extent.most - extent.least;
}
