#include "facility/audit/meters/match.h"

#include <math.h>
#include <string.h>

/* Moves on to the next edge that all channels have, with each one's value x ticks on the way in `sums`. */
static bool reach_shared_edge(wy_match *match)
{
    guint count = match->channels->len;
    wy_tick edge = match->edge + 1;
    memset(match->sums, 0, count * sizeof *match->sums);
    for (guint i = 0, agreed = 0; agreed < count; i = i + 1 < count ? i + 1 : 0) {
        const wy_channel *channel = match->channels->pdata[i];
        size_t *next = &match->next[i];
        for (; channel->edges[*next] < edge; ++*next) {
            if (*next == channel->count)
                return false;
            match->sums[i] += channel->values[*next] * (double)wy_channel_ticks(channel, *next);
        }
        agreed = channel->edges[*next] == edge ? agreed + 1 : 1;
        edge = channel->edges[*next];
    }
    match->edge = edge;
    return true;
}

wy_match wy_match_start(const GPtrArray *channels, wy_tick window, const wy_zone *zone)
{
    wy_match match = {.means = g_new(double, channels->len),
                      .channels = channels,
                      .window = window,
                      .edge = -WY_NEVER,
                      .next = g_new0(size_t, channels->len),
                      .sums = g_new(double, channels->len)};
    if (reach_shared_edge(&match))
        match.offset = wy_zone_standard_offset(zone, match.edge);
    else
        match.edge = WY_NEVER;
    return match;
}

static bool has_every_value(const wy_match *match)
{
    for (guint i = 0; i < match->channels->len; i++)
        if (isnan(match->sums[i]))
            return false;
    return true;
}

static wy_tick window_end(const wy_match *match)
{
    if (!match->window)
        return match->from;
    return (wy_floor_div(match->from + match->offset, match->window) + 1) * match->window - match->offset;
}

bool wy_match_next(wy_match *match)
{
    guint count = match->channels->len;
    memset(match->means, 0, count * sizeof *match->means);
    match->ticks = 0;
    for (wy_tick end = WY_NEVER; match->edge < end;) {
        wy_tick from = match->edge;
        if (!reach_shared_edge(match)) {
            match->edge = WY_NEVER;
        } else if (has_every_value(match)) {
            if (!match->ticks) {
                match->from = from;
                end = window_end(match);
            }
            match->to = match->edge;
            match->ticks += match->edge - from;
            for (guint i = 0; i < count; i++)
                match->means[i] += match->sums[i];
        }
    }
    for (guint i = 0; match->ticks && i < count; i++)
        match->means[i] /= (double)match->ticks;
    return match->ticks > 0;
}

void wy_match_clear(wy_match *match)
{
    g_free(match->means);
    g_free(match->next);
    g_free(match->sums);
}

double wy_match_sum(const wy_match *match, guint first, guint end)
{
    double sum = 0;
    for (guint i = first; i < end; i++)
        sum += match->means[i];
    return sum;
}
