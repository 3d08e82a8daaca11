/* Which value to try next, and what the values tried so far say. Nothing here runs a simulation.
 *
 * A search goes further, to higher values for the most and to lower ones for the least, until a limit stops it. Limits
 * may pull both ways: more nodes raise the peak and shorten the queue. */
#pragma once

#include "output/unequal_work.h"
#include "sim/studies/limit.h"
#include "sim/studies/size/candidates.h"

typedef struct {
    int64_t index;                  /* among the candidates */
    double figures[WY_MOST_LIMITS]; /* each limit's, on its worst seed; NAN if a seed lacks it, which fails the limit */
    bool is_costly;                 /* it had so many jobs that higher values should not be tried */
    bool is_refused;                /* the scenario cannot be run with it, so it has no figures */
    double work[WY_WORK_FIGURES], wait_h, best_figure; /* means over the seeds */
} wy_trial;

typedef struct {
    wy_candidates candidates;
    bool seeks_most;
    const wy_figure_limit *limits;
    size_t limit_count;
    GArray *trials; /* of wy_trial, ascending if it seeks the most, and otherwise descending */
} wy_search;

static inline const wy_trial *wy_search_trial(const wy_search *search, size_t position)
{
    return &g_array_index(search->trials, wy_trial, position);
}

/* The index to try next, or -1 when the search is over. `left` receives a guess at the trials still to come. */
int64_t wy_search_next(const wy_search *search, double *left);
/* Whether the first trials, which probe which way each figure moves, are all done. */
bool wy_search_has_probed(const wy_search *search);
/* Inserts a copy of `trial`, keeping the trials in order. */
void wy_search_add(wy_search *search, const wy_trial *trial);

/* Whether the trial meets limit number `limit`, and whether it meets them all. */
bool wy_trial_meets(const wy_search *search, const wy_trial *trial, size_t limit);
bool wy_trial_fits(const wy_search *search, const wy_trial *trial);

/* Returns the position of the answer: the last of the first unbroken series of trials that fit, or -1. A trial that
 * fits beyond one that fails may do so by chance, so it does not count. */
int wy_search_best(const wy_search *search);
/* Returns the position of the first trial that goes too far for some limit, or else the number of trials. */
size_t wy_search_first_too_far(const wy_search *search);

/* How a limit's figure moves over the trials. */
typedef struct {
    double reversal; /* the most by which it goes against its trend, in its own unit */
    bool turns_back; /* the reversal is over a twentieth of its range, or the limit flips twice */
} wy_trend;

wy_trend wy_search_trend(const wy_search *search, size_t limit);
