#include "facility/load/ticks/stats.h"

#include <string.h>

#include "core/simd.h"

const wy_tick wy_short_windows[] = {1, WY_SECOND, 10 * WY_SECOND};
const wy_tick wy_swing_spans[] = {WY_SECOND, 10 * WY_SECOND, WY_MINUTE};

typedef struct {
    float least, most;
} range;

WY_INLINED range range_of(const float *kw, wy_tick count)
{
    float least = kw[0], most = kw[0];
#pragma omp simd reduction(min : least) reduction(max : most)
    for (wy_tick i = 0; i < count; i++) {
        least = MIN(least, kw[i]);
        most = MAX(most, kw[i]);
    }
    return (range){least, most};
}

/* Of kw[i] - kw[i - 1]. */
WY_INLINED range range_of_changes(const float *kw, wy_tick count)
{
    float least = INFINITY, most = -INFINITY;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (wy_tick i = 0; i < count; i++) {
        least = MIN(least, kw[i] - kw[i - 1]);
        most = MAX(most, kw[i] - kw[i - 1]);
    }
    return (range){least, most};
}

void wy_tick_stats_reset(wy_tick_stats *stats)
{
    for (size_t i = 0; i < WY_SHORT_WINDOWS; i++)
        stats->extremes[i] = WY_NO_EXTREMES;
    memset(stats->swings_kw, 0, sizeof stats->swings_kw);
}

void wy_tick_stats_begin(wy_tick_stats *stats, const wy_tick_stats *earlier)
{
    memcpy(stats->extremes, earlier->extremes, sizeof stats->extremes);
    memcpy(stats->swings_kw, earlier->swings_kw, sizeof stats->swings_kw);
}

/* The search for the peak lags half an excerpt behind the block, so that the ticks after a peak are at hand. */
WY_VECTORIZED static void take_ticks(wy_tick_stats *stats, const wy_block *block)
{
    wy_tick first = block->from ? 0 : 1;
    range changes = range_of_changes(block->kw + first, block->to - block->from - first);
    wy_extremes found = {-INFINITY, 0, changes.most, -changes.least};

    wy_tick from = MAX(block->from - WY_EXCERPT / 2, 0);
    wy_tick to = block->to == block->period_length ? block->to : block->to - WY_EXCERPT / 2;
    const float *kw = block->kw + (from - block->from);
    found.peak_kw = range_of(kw, to - from).most;
    if (found.peak_kw > stats->extremes[0].peak_kw) {
        for (found.peak_at = from; *kw < found.peak_kw; kw++)
            found.peak_at++;
        wy_tick ticks = MIN(WY_EXCERPT, block->period_length);
        stats->excerpt_from = CLAMP(found.peak_at - WY_EXCERPT / 2, 0, block->period_length - ticks);
        memcpy(stats->excerpt_kw, block->kw + (stats->excerpt_from - block->from), (size_t)ticks * sizeof *kw);
    }
    wy_extremes_merge(&stats->extremes[0], found);
}

/* The means of 1 s and 10 s windows over up to a minute of ticks, with the 10 s before them unless `from` is 0. */
WY_INLINED void take_seconds(wy_tick_stats *stats, const float *kw, wy_tick from, wy_tick count)
{
    enum { TEN = 10, SECONDS = 60 };
    double second_store[TEN + SECONDS] = {0}, ten_store[1 + SECONDS / TEN] = {0};
    double *seconds = second_store + TEN, *tens = ten_store + 1;
    wy_tick second_count = wy_steps(count, WY_SECOND), ten_count = wy_steps(second_count, TEN);
    for (wy_tick s = from ? -TEN : 0; s < count / WY_SECOND; s++) {
        const float *t = kw + s * WY_SECOND;
        seconds[s] = (double)(((t[0] + t[1]) + (t[2] + t[3])) + ((t[4] + t[5]) + (t[6] + t[7])) + (t[8] + t[9]));
    }
    for (wy_tick i = count - count % WY_SECOND; i < count; i++)
        seconds[second_count - 1] += kw[i];
    for (wy_tick i = from ? -1 : 0; i < ten_count; i++) {
        double sum = 0;
        for (wy_tick s = i * TEN; s < MIN((i + 1) * TEN, second_count); s++) {
            sum += seconds[s];
            seconds[s] *= s < count / WY_SECOND ? 0.1 : 1 / (double)(count % WY_SECOND);
        }
        tens[i] = sum / (double)MIN(TEN * WY_SECOND, count - i * TEN * WY_SECOND);
    }
    wy_extremes_merge(&stats->extremes[1], wy_extremes_of(seconds, (size_t)second_count, from, WY_SECOND));
    wy_extremes_merge(&stats->extremes[2], wy_extremes_of(tens, (size_t)ten_count, from, TEN * WY_SECOND));
}

/* The widest range of any `span` consecutive ticks among `count`, which are at most two minutes. The extremes of each
 * run of ticks come from those of two runs half as long, in loops that vectorize. */
WY_INLINED float widest_range(const float *kw, wy_tick count, wy_tick span)
{
    float stores[2][2][2 * WY_MINUTE];
    const float *least = kw, *most = kw;
    span = MIN(span, count);
    wy_tick run = 1;
    for (int side = 0; 2 * run < span; run *= 2, side = !side) {
        float *restrict next_least = stores[side][0], *restrict next_most = stores[side][1];
        for (wy_tick i = 0; i + 2 * run <= count; i++) {
            next_least[i] = MIN(least[i], least[i + run]);
            next_most[i] = MAX(most[i], most[i + run]);
        }
        least = next_least;
        most = next_most;
    }
    float widest = 0;
    wy_tick rest = span - run;
#pragma omp simd reduction(max : widest)
    for (wy_tick i = 0; i <= count - span; i++) {
        float width = MAX(most[i], most[i + rest]) - MIN(least[i], least[i + rest]);
        widest = MAX(widest, width);
    }
    return widest;
}

/* Whether means of ticks that reach `most`, and lie within `bound` of one another, could beat any of the extremes. */
WY_INLINED bool may_set_record(const wy_extremes *extremes, float most, float bound)
{
    double rounding = 1e-6 * (fabsf(most) + bound);
    return most + rounding > extremes->peak_kw || bound + rounding > MIN(extremes->rise_kw, extremes->fall_kw);
}

WY_VECTORIZED static void take_minutes(wy_tick_stats *stats, const wy_block *block)
{
    range previous = range_of(block->kw - (block->from ? WY_MINUTE : 0), block->from ? WY_MINUTE : 1);
    for (wy_tick from = block->from; from < block->to; from += WY_MINUTE) {
        const float *kw = block->kw + (from - block->from);
        wy_tick count = MIN(WY_MINUTE, block->to - from);

        /* No span that ends in this minute swings more than it and the one before do together. */
        range own = range_of(kw, count);
        float bound = MAX(own.most, previous.most) - MIN(own.least, previous.least);
        if (may_set_record(&stats->extremes[1], own.most, bound) ||
            may_set_record(&stats->extremes[2], own.most, bound))
            take_seconds(stats, kw, from, count);
        for (size_t i = 0; i < WY_SWING_SPANS; i++) {
            if (bound <= stats->swings_kw[i])
                continue;
            wy_tick back = from ? wy_swing_spans[i] - 1 : 0;
            float swing = widest_range(kw - back, count + back, wy_swing_spans[i]);
            stats->swings_kw[i] = MAX(stats->swings_kw[i], swing);
        }
        previous = own;
    }
}

void wy_tick_stats_take(wy_tick_stats *stats, const wy_block *block)
{
    take_ticks(stats, block);
    take_minutes(stats, block);
}

void wy_tick_stats_merge(wy_tick_stats *stats, const wy_tick_stats *later)
{
    if (later->extremes[0].peak_kw > stats->extremes[0].peak_kw) {
        stats->excerpt_from = later->excerpt_from;
        memcpy(stats->excerpt_kw, later->excerpt_kw, sizeof stats->excerpt_kw);
    }
    for (size_t i = 0; i < WY_SHORT_WINDOWS; i++)
        wy_extremes_merge(&stats->extremes[i], later->extremes[i]);
    for (size_t i = 0; i < WY_SWING_SPANS; i++)
        stats->swings_kw[i] = MAX(stats->swings_kw[i], later->swings_kw[i]);
}

WY_VECTORIZED static void write_steps(const wy_block *block, wy_tick step, double *least_kw, double *most_kw,
                                      double *mean_kw)
{
    for (wy_tick from = block->from, index = from / step; from < block->to; from += step, index++) {
        const float *kw = block->kw + (from - block->from);
        wy_tick count = MIN(step, block->to - from);
        range own = range_of(kw, count);
        least_kw[index] = own.least;
        most_kw[index] = own.most;
        if (!mean_kw)
            continue;
        double sum = 0;
        for (wy_tick i = 0; i < count; i++)
            sum += kw[i];
        mean_kw[index] = sum / (double)count;
    }
}

void wy_block_steps(const wy_block *block, wy_tick step, double *least_kw, double *most_kw, double *mean_kw)
{
    write_steps(block, step, least_kw, most_kw, mean_kw);
}
