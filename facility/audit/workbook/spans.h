/* A group's period, cut wherever its equipment, phase, readings, PUE or month changes.
 *
 *     for (wy_span span = wy_spans_of(book, group); wy_span_next(&span);)
 *         mwh += wy_span_mwh(&span, wy_span_kw(&span, WY_BASE_CASE));
 */
#pragma once

#include "facility/audit/workbook/model.h"

typedef struct {
    const wy_workbook *book;
    const wy_group *group;
    wy_tick from, to;
    size_t month; /* from 0 */
    wy_tick month_end;
    wy_phase *phase; /* NULL in a gap */
    bool is_in_service;
    double rated_kw;   /* NAN if that of any equipment in service is blank */
    double metered_kw; /* NAN unless each of the group's meters has a reading */
    double pue;        /* of pue.csv; NAN without one */
    int64_t levels[WY_LEVELS];

    size_t stairs[WY_LEVELS]; /* the rest is private */
    guint phase_index, pue_index;
} wy_span;

wy_span wy_spans_of(const wy_workbook *book, const wy_group *group);
bool wy_span_next(wy_span *span);

/* These are for a workbook that was accepted. Each is NAN where it rests on a blank. */

/* What the phase states, which a measured one need not. */
double wy_span_planned_kw(const wy_span *span, wy_case scenario);
/* What counts: in a measured phase the readings, and otherwise the plan. */
double wy_span_kw(const wy_span *span, wy_case scenario);
/* The same, but the phase's peak_kw where that is stated and higher. */
double wy_span_peak_kw(const wy_span *span, wy_case scenario);
/* The share of the base scenario's power that rests on each label. */
void wy_span_labels(const wy_span *span, double shares[WY_LABELS]);

/* Whether what counts is read from meters. */
static inline bool wy_span_is_measured(const wy_span *span)
{
    return span->is_in_service && span->phase->basis == WY_BASIS_MEASURED && !isnan(span->metered_kw);
}

static inline double wy_span_mwh(const wy_span *span, double kw)
{
    return kw * wy_hours(span->to - span->from) / 1000;
}

/* A scenario's row for the PUE, which may be NULL, comes before pue.csv. A blank in base only names an owner. */
static inline double wy_span_pue(const wy_span *span, const wy_assumption *own)
{
    return !own || (isnan(own->number) && own->scenario == WY_BASE_CASE) ? span->pue : own->number;
}
