/* Holds a load against one limit, in a window that slides by a sample at a time. */
#pragma once

#include "facility/grid/band.h"
#include "facility/grid/rule.h"
#include "facility/load/step_series.h"

typedef struct {
    const wy_rule_part *part;
    wy_tick step;
    size_t reach, margin; /* in samples: how far a window looks back, and what an excerpt adds on each side */

    double worst;     /* NAN until a whole window was seen */
    wy_tick worst_at; /* the last sample of the first window that reaches it */
    int64_t events;   /* unbroken runs of samples whose window is above the limit */
    wy_tick ticks_above;

    wy_tick excerpt_from, excerpt_to; /* around the worst window, within what was seen */
    double *before_kw, *after_kw;     /* the load there, before and after storage */

    bool is_above; /* the rest is private */
    const wy_step_series *series;
    wy_band *band;
    double *memory, *scratch;
} wy_gauge;

/* For samples of `step`, which divides the part's span. It borrows the part, and the `series` of the same load, which
 * takes each stretch first. */
void wy_gauge_init(wy_gauge *gauge, const wy_rule_part *part, wy_tick step, const wy_step_series *series);
void wy_gauge_clear(wy_gauge *gauge);

/* Takes the next stretch at the meter. `before_kw` is the same before storage. In front of both lie `reach` + `margin`
 * earlier samples, or as many as the period has. */
void wy_gauge_take(wy_gauge *gauge, wy_stretch stretch, const double *before_kw);

/* The maximum less the minimum within the worst window. `excerpt_kw` is the gauge's `before_kw` or `after_kw`. */
double wy_gauge_worst_swing(const wy_gauge *gauge, const double *excerpt_kw);
