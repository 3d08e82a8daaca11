/* What the 0.1 s load shows, found block by block so that the ticks themselves need not be kept. */
#pragma once

#include "facility/load/extremes.h"

enum { WY_SHORT_WINDOWS = 3, WY_SWING_SPANS = 3 };
extern const wy_tick wy_short_windows[WY_SHORT_WINDOWS]; /* 100 ms, 1 s, 10 s */
extern const wy_tick wy_swing_spans[WY_SWING_SPANS];     /* 1 s, 10 s, 1 min */

#define WY_EXCERPT (10 * WY_MINUTE)

typedef struct {
    wy_extremes extremes[WY_SHORT_WINDOWS];
    double swings_kw[WY_SWING_SPANS];
    wy_tick excerpt_from; /* the load around the 100 ms peak, which the period's ends may move off centre or cut */
    float excerpt_kw[WY_EXCERPT];
} wy_tick_stats;

/* The ticks [from, to) of a period. `from` is a whole minute, and `kw[0]` is at `from`. Unless that is the period's
 * start, an excerpt's length of earlier ticks lies before it. */
typedef struct {
    const float *kw;
    wy_tick from, to, period_length;
} wy_block;

void wy_tick_stats_reset(wy_tick_stats *stats);
/* Begins with the records of some `earlier` stretch, into which these will be merged. That changes no result, and lets
 * most minutes be passed over. */
void wy_tick_stats_begin(wy_tick_stats *stats, const wy_tick_stats *earlier);
/* Blocks come in order. */
void wy_tick_stats_take(wy_tick_stats *stats, const wy_block *block);
void wy_tick_stats_merge(wy_tick_stats *stats, const wy_tick_stats *later);

/* Writes the least and the greatest tick, and unless `mean_kw` is NULL the mean, of each `step` of the block, at its
 * place among the period's steps. A step divides a minute. */
void wy_block_steps(const wy_block *block, wy_tick step, double *least_kw, double *most_kw, double *mean_kw);
