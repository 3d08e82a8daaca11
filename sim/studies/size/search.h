/* Which value to try next, and what the values tried so far say. Nothing here runs a simulation.
 *
 * A search goes further, to higher values for the most and to lower ones for the least, until a limit stops it. Limits
 * may pull both ways: more nodes raise the peak and shorten the queue. */
#pragma once

#include "sim/studies/limit.h"
#include "sim/studies/size/candidates.h"

typedef struct {
    int64_t index;                  /* among the span's values */
    double figures[WY_MOST_LIMITS]; /* each limit's, on its worst seed; NAN if a seed lacks it, which fails the limit */
    bool is_costly;                 /* so that the search should not widen to higher values */
    bool is_refused;                /* by the scenario, so that it has no figures */
} wy_trial;

typedef struct {
    wy_search_span span;
    bool seeks_most;
    const wy_size_limit *limits;
    size_t limit_count;
    GArray *trials; /* of wy_trial, from the nearest to the furthest */
} wy_search;

static inline const wy_trial *wy_search_trial(const wy_search *search, size_t place)
{
    return &g_array_index(search->trials, wy_trial, place);
}

/* The index to try next, or -1 when the search is over. `left` receives a guess at the trials still to come. */
int64_t wy_search_next(const wy_search *search, double *left);
/* Whether the first trials, which show which way each figure moves, are all done. */
bool wy_search_has_surveyed(const wy_search *search);
void wy_search_add(wy_search *search, const wy_trial *trial);

bool wy_trial_meets(const wy_search *search, const wy_trial *trial, size_t limit);
bool wy_trial_fits(const wy_search *search, const wy_trial *trial);

/* The place of the trial that ends the first stretch of those that fit, or -1. One that fits beyond a failure may do so
 * by luck, and nobody should order on it. */
int wy_search_best(const wy_search *search);
/* The place of the first trial that goes too far for some limit, or else the number of trials. */
size_t wy_search_first_too_far(const wy_search *search);

/* How a limit's figure moves over the trials. */
typedef struct {
    double setback; /* the most by which it goes against its trend, in its own unit */
    bool wavers;    /* the setback is a twentieth of its range, or the verdict on it changes twice */
} wy_course;

wy_course wy_search_course(const wy_search *search, size_t limit);
