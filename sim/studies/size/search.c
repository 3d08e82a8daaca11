#include "sim/studies/size/search.h"

#include <math.h>

/* Stated ends are first cut into so many parts. Around an answer so many values are tried on each side, because a
 * change of one node changes every arrival, and so a figure scatters. */
enum { PARTS = 4, NEIGHBOURS = 2 };

/* A figure that moves by less than this share of itself has not moved. */
#define ROUNDING 1e-9

static int64_t direction(const wy_search *search)
{
    return search->seeks_most ? 1 : -1;
}

static double excess_at(const wy_search *search, size_t position, size_t limit)
{
    return wy_figure_limit_excess(&search->limits[limit], wy_search_trial(search, position)->figures[limit]);
}

bool wy_trial_meets(const wy_search *search, const wy_trial *trial, size_t limit)
{
    return wy_figure_limit_excess(&search->limits[limit], trial->figures[limit]) <= 0;
}

bool wy_trial_fits(const wy_search *search, const wy_trial *trial)
{
    for (size_t limit = 0; limit < search->limit_count; limit++)
        if (!wy_trial_meets(search, trial, limit))
            return false;
    return true;
}

int wy_search_best(const wy_search *search)
{
    int best = -1;
    for (size_t position = 0; position < search->trials->len; position++)
        if (wy_trial_fits(search, wy_search_trial(search, position)))
            best = (int)position;
        else if (best >= 0)
            break;
    return best;
}

/* A limit that fails is more likely to hold on the side where it has come nearest to holding. */
static bool is_too_far(const wy_search *search, size_t position, size_t limit)
{
    if (excess_at(search, position, limit) <= 0)
        return false;
    size_t nearest = 0;
    for (size_t i = 1; i < search->trials->len; i++)
        if (excess_at(search, i, limit) < excess_at(search, nearest, limit) || isnan(excess_at(search, nearest, limit)))
            nearest = i;
    return nearest < position || nearest == 0;
}

size_t wy_search_first_too_far(const wy_search *search)
{
    for (size_t position = 0; position < search->trials->len; position++)
        for (size_t limit = 0; limit < search->limit_count; limit++)
            if (is_too_far(search, position, limit))
                return position;
    return search->trials->len;
}

wy_trend wy_search_trend(const wy_search *search, size_t limit)
{
    double least = NAN, most = NAN, former = NAN, rise = 0, fall = 0;
    int changes = 0;
    for (size_t position = 0; position < search->trials->len; position++) {
        double excess = excess_at(search, position, limit);
        if (isnan(excess))
            continue;
        changes += !isnan(former) && (excess <= 0) != (former <= 0);
        least = fmin(least, excess);
        most = fmax(most, excess);
        rise = fmax(rise, excess - least);
        fall = fmax(fall, most - excess);
        former = excess;
    }
    double reversal = fmin(rise, fall), scale = fmax(most - least, fabs(search->limits[limit].bound));
    return (wy_trend){reversal > scale * ROUNDING ? reversal : 0, changes > 1 || reversal > scale / 20};
}

void wy_search_add(wy_search *search, const wy_trial *trial)
{
    guint position = 0;
    while (position < search->trials->len &&
           (trial->index - wy_search_trial(search, position)->index) * direction(search) > 0)
        position++;
    g_array_insert_vals(search->trials, position, trial, 1);
}

/* `index`, or -1 if it is no candidate, or has been tried. */
static int64_t if_new(const wy_search *search, int64_t index)
{
    for (size_t position = 0; position < search->trials->len; position++)
        if (wy_search_trial(search, position)->index == index)
            return -1;
    return index >= search->candidates.least && index < search->candidates.values.count ? index : -1;
}

static int64_t widen(const wy_search *search, const wy_trial *outermost, bool upward)
{
    const wy_candidates *candidates = &search->candidates;
    if (candidates->start < 0 || (upward && outermost->is_costly))
        return -1;
    return if_new(search, upward ? CLAMP(2 * outermost->index, 1, candidates->values.count - 1)
                                 : MAX(outermost->index / 2, candidates->least));
}

static int64_t next_to_probe(const wy_search *search)
{
    const wy_candidates *candidates = &search->candidates;
    int64_t index = -1;
    /* LOW comes last: the first trial has to run, and LOW may be a fleet without nodes. */
    for (int part = 0; candidates->start < 0 && part <= PARTS && index < 0; part++)
        index = if_new(search, (candidates->values.count - 1) * ((part + 1) % (PARTS + 1)) / PARTS);
    if (candidates->start < 0 || search->trials->len > 1)
        return index;
    return search->trials->len ? widen(search, wy_search_trial(search, 0), candidates->start == candidates->least)
                               : candidates->start;
}

bool wy_search_has_probed(const wy_search *search)
{
    return next_to_probe(search) < 0;
}

int64_t wy_search_next(const wy_search *search, double *left)
{
    *left = log2((double)search->candidates.values.count / (search->candidates.start < 0 ? 1 : 1024) + 1) + NEIGHBOURS;
    int64_t index = next_to_probe(search);
    if (index >= 0)
        return index;
    int best = wy_search_best(search);
    size_t beyond = best >= 0 ? (size_t)best + 1 : wy_search_first_too_far(search);
    if (beyond == 0)
        return widen(search, wy_search_trial(search, 0), !search->seeks_most);
    if (beyond == search->trials->len)
        return widen(search, wy_search_trial(search, beyond - 1), search->seeks_most);

    int64_t near = wy_search_trial(search, beyond - 1)->index, far = wy_search_trial(search, beyond)->index;
    *left = log2(fabs((double)(far - near))) + NEIGHBOURS;
    index = if_new(search, (near + far) / 2);
    for (int step = -NEIGHBOURS; best >= 0 && step <= NEIGHBOURS && index < 0; step++)
        index = if_new(search, near + step);
    return index;
}
