/* Readings over intervals, and the intervals that several meters share. No reading is ever split. */
#pragma once

#include "core/calendar.h"

/* Value i is the mean from edge i to edge i + 1, in UTC, or NAN if there is none. */
typedef struct {
    size_t count;
    const wy_tick *edges;
    double *values;
} wy_channel;

static inline wy_tick wy_channel_ticks(const wy_channel *channel, size_t index)
{
    return channel->edges[index + 1] - channel->edges[index];
}

/* Walks the matched intervals: the shortest spans that start and end at an edge of every channel, and in which none
 * lacks a value. Quarter hours and hours match by the hour. */
typedef struct {
    wy_tick from, to;
    wy_tick ticks; /* those of them that are matched */
    double *means; /* of each channel, over those ticks */

    const GPtrArray *channels; /* the rest is private */
    wy_tick window, offset, edge;
    size_t *next;
    double *sums;
} wy_match;

/* `channels`, of wy_channel, must outlive the walk. With a `window` above 0, the matched intervals that start in one
 * window of the zone's standard time come as one. */
wy_match wy_match_start(const GPtrArray *channels, wy_tick window, const wy_zone *zone);
bool wy_match_next(wy_match *match);
void wy_match_clear(wy_match *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_match, wy_match_clear)

/* The sum of the means of the channels from `first` to before `end`. */
double wy_match_sum(const wy_match *match, guint first, guint end);
