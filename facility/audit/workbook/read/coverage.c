/* The times that nothing explains, which show only with every file at hand. */
#include "facility/audit/workbook/read/sheet.h"
#include "facility/audit/workbook/spans.h"
#include "readers/excerpt.h"

/* Neighbouring spans that lack a phase, or in one measured phase a reading. */
typedef struct {
    wy_tick from, to;
    const wy_phase *phase;
    const wy_phase *neighbour; /* whose row is named for a gap between phases */
} hole;

static void reject_hole(wy_workbook *book, const wy_group *group, const hole *gap)
{
    if (gap->to == gap->from)
        return;
    g_autofree char *text =
        g_strdup_printf("an unexplained gap of %g hours in \"%s\", from %s to %s", wy_hours(gap->to - gap->from),
                        wy_excerpt_of(group->title.text).text, wy_workbook_time(book, gap->from).text,
                        wy_workbook_time(book, gap->to).text);
    if (gap->phase)
        wy_reject(book, gap->phase->cite,
                  "telemetry.csv has %s; add the readings or rows flagged missing, or state average_kw to stand in",
                  text);
    else
        wy_reject(book, gap->neighbour ? gap->neighbour->cite : group->cite,
                  "phases.csv has %s; add a phase (its power_basis may be off or unknown), or set the service dates",
                  text);
}

static bool is_unexplained(const wy_span *span)
{
    const wy_phase *phase = span->phase;
    if (!span->is_in_service)
        return false;
    if (!phase)
        return span->book->is_whole[WY_PHASES_FILE] && !span->group->has_bad_dates;
    const int64_t *levels = span->levels;
    bool has_rows = levels[WY_METERS] && levels[WY_METERS_READ] + levels[WY_METERS_EXCUSED] == levels[WY_METERS];
    return phase->basis == WY_BASIS_MEASURED && !has_rows && !wy_phase_has_plan(phase) &&
           !span->book->problem_counts[WY_TELEMETRY_FILE];
}

/* The others' sum passes for the group's, which is right only if the meter was not yet, or no longer, needed. */
static void check_meter_count(wy_workbook *book, const wy_span *span, int64_t *meters)
{
    int64_t now = span->levels[WY_METERS];
    if (now && *meters && now != *meters)
        wy_warn_of_row(book->notes, book, (wy_citation){WY_TELEMETRY_FILE},
                       "the meters of \"%s\" go from %d to %d at %s, and those that have rows are taken as all of it",
                       wy_excerpt_of(span->group->title.text).text, (int)*meters, (int)now,
                       wy_workbook_time(book, span->from).text);
    *meters = now ? now : *meters;
}

static void survey(wy_workbook *book, const wy_group *group)
{
    hole gap = {0};
    const wy_phase *neighbour = group->phases->len ? group->phases->pdata[0] : NULL;
    int64_t meters = 0;
    for (wy_span span = wy_spans_of(book, group); wy_span_next(&span);) {
        check_meter_count(book, &span, &meters);
        neighbour = span.phase ? span.phase : neighbour;
        if (span.phase && span.is_in_service) {
            span.phase->in_service += span.to - span.from;
            span.phase->metered += isnan(span.metered_kw) ? 0 : span.to - span.from;
        }
        if (!is_unexplained(&span))
            continue;
        if (gap.to != span.from || gap.phase != span.phase || gap.to == gap.from) {
            reject_hole(book, group, &gap);
            gap = (hole){span.from, span.to, span.phase, neighbour};
        }
        gap.to = span.to;
    }
    reject_hole(book, group, &gap);
}

void wy_check_coverage(wy_workbook *book)
{
    for (guint i = 0; i < book->groups->len; i++)
        survey(book, book->groups->pdata[i]);
    for (guint i = 0; i < book->phases->len && !book->problem_counts[WY_TELEMETRY_FILE]; i++) {
        const wy_phase *phase = book->phases->pdata[i];
        if (phase->basis == WY_BASIS_MEASURED && wy_phase_has_plan(phase) && phase->in_service && !phase->metered)
            wy_reject(book, phase->cite,
                      "the phase is measured, but telemetry.csv has no reading for it; add them, or make it modeled");
    }
}
