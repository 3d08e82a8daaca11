#include "facility/audit/workbook/spans.h"

wy_span wy_spans_of(const wy_workbook *book, const wy_group *group)
{
    return (wy_span){book, group, .month_end = wy_period_next_month(&book->period, 0)};
}

static void follow_levels(wy_span *span)
{
    for (int level = 0; level < WY_LEVELS; level++) {
        const wy_stair *stairs = span->group->levels[level].stairs;
        size_t *at = &span->stairs[level];
        while (stairs[*at + 1].from <= span->from)
            ++*at;
        span->levels[level] = stairs[*at].amount;
        span->to = MIN(span->to, stairs[*at + 1].from);
    }
    const int64_t *levels = span->levels;
    int64_t rows = 0, milliwatts = 0;
    for (int label = 0; label < WY_LABELS; label++) {
        rows += levels[WY_ROWS + label];
        milliwatts += levels[WY_RATED_MILLIWATTS + label];
    }
    span->is_in_service = rows > 0;
    span->rated_kw = levels[WY_UNRATED_ROWS] ? NAN : (double)milliwatts / 1e6;
    bool is_read = levels[WY_METERS] && levels[WY_METERS_READ] == levels[WY_METERS];
    span->metered_kw = is_read ? (double)levels[WY_METERED_MILLIWATTS] / 1e6 : NAN;
}

static void follow_phases(wy_span *span)
{
    const GPtrArray *phases = span->group->phases;
    span->phase = NULL;
    for (; span->phase_index < phases->len; span->phase_index++) {
        wy_phase *phase = phases->pdata[span->phase_index];
        if (phase->to <= span->from)
            continue;
        span->phase = phase->from <= span->from ? phase : NULL;
        span->to = MIN(span->to, span->phase ? phase->to : phase->from);
        return;
    }
}

static void follow_pues(wy_span *span)
{
    const GPtrArray *pues = span->book->pues;
    span->pue = NAN;
    for (; span->pue_index < pues->len; span->pue_index++) {
        const wy_pue_row *row = pues->pdata[span->pue_index];
        if (row->to > span->from) {
            span->pue = row->pue;
            span->to = MIN(span->to, row->to);
            return;
        }
    }
}

bool wy_span_next(wy_span *span)
{
    const wy_period *period = &span->book->period;
    span->from = span->to;
    if (span->from >= period->length)
        return false;
    if (span->from == span->month_end) {
        span->month++;
        span->month_end = wy_period_next_month(period, span->from);
    }
    span->to = MIN(span->month_end, period->length);
    follow_levels(span);
    follow_phases(span);
    follow_pues(span);
    return true;
}

/* What was measured is the same in every scenario. */
static double scale_of(const wy_span *span, wy_case scenario)
{
    return span->phase->basis == WY_BASIS_MEASURED ? 1 : span->group->scale[scenario];
}

double wy_span_planned_kw(const wy_span *span, wy_case scenario)
{
    if (!span->is_in_service || scenario == WY_NAMEPLATE_CASE)
        return span->rated_kw;
    double load_factor = span->phase->load_factor[scenario];
    return isnan(load_factor) ? span->phase->average_kw[scenario]
                              : load_factor * span->rated_kw * scale_of(span, scenario);
}

double wy_span_kw(const wy_span *span, wy_case scenario)
{
    return scenario != WY_NAMEPLATE_CASE && wy_span_is_measured(span) ? span->metered_kw
                                                                      : wy_span_planned_kw(span, scenario);
}

double wy_span_peak_kw(const wy_span *span, wy_case scenario)
{
    double kw = wy_span_kw(span, scenario);
    if (!span->is_in_service || scenario == WY_NAMEPLATE_CASE)
        return kw;
    double peak_kw = span->phase->peak_kw * scale_of(span, scenario);
    return peak_kw > kw ? peak_kw : kw;
}

/* A figure is as weak as the weakest that it rests on. Only a meter, or the phase's own label, makes one measured. */
static wy_evidence label_of(const wy_span *span, wy_evidence equipment)
{
    const wy_phase *phase = span->phase;
    if (wy_span_is_measured(span))
        return span->levels[WY_METERS_ESTIMATED] ? WY_LABEL_HYPOTHETICAL : WY_LABEL_MEASURED;
    if (phase->basis == WY_BASIS_MEASURED)
        return WY_LABEL_HYPOTHETICAL; /* its plan stands in for a lost reading */
    if (phase->power_label == WY_UNLABELLED)
        return equipment == WY_LABEL_MEASURED ? WY_LABEL_BUYER : equipment;
    return phase->basis == WY_BASIS_MAXIMUM ? MAX(phase->power_label, equipment) : phase->power_label;
}

void wy_span_labels(const wy_span *span, double shares[WY_LABELS])
{
    const int64_t *weights = span->levels + (span->rated_kw > 0 ? WY_RATED_MILLIWATTS : WY_ROWS);
    double whole = 0;
    for (int label = 0; label < WY_LABELS; label++) {
        shares[label] = 0;
        whole += (double)weights[label];
    }
    for (int label = 0; label < WY_LABELS && span->is_in_service; label++)
        shares[label_of(span, label)] += (double)weights[label] / whole;
}
