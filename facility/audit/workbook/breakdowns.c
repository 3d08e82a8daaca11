/* The base scenario's IT energy by group, phase, label and month. */
#include "facility/audit/workbook/figures.h"
#include "readers/excerpt.h"

const wy_term wy_breakdown_terms[] = {
    {"it.by_group.*.energy_mwh", "MWh", "IT energy of *",
     "Of one asset group. In the names of groups and phases, `_` stands for anything but letters, digits and `-`."},
    {"it.by_group.*.nameplate_mwh", "MWh", "Nameplate energy of *", "Its maximum over its time in service."},
    {"it.by_phase.*.energy_mwh", "MWh", "IT energy of *", "Of the phases of that name, in all groups."},
    {"it.by_label.*.energy_mwh", "MWh", "IT energy, *",
     "What rests on one label: measured, vendor-specified, buyer-supplied, hypothetical or unlabelled."},
    {"it.by_label.*.share", "1", "Share of IT energy, *", "Its share of the IT energy that is known."},
    {"groups", "", "By group", "Table: a row for each asset group."},
    {"groups.asset_group", "", "Group", "Its name."},
    {"groups.energy_mwh", "MWh", "IT energy", "In the base scenario."},
    {"groups.nameplate_mwh", "MWh", "Nameplate", "Its maximum over its time in service."},
    {"groups.capacity_factor", "1", "Capacity factor", "Their ratio."},
    {"phases", "", "By phase", "Table: a row for each row of phases.csv."},
    {"phases.phase", "", "Phase", "Its name."},
    {"phases.asset_group", "", "Group", "Its group."},
    {"phases.power_basis", "", "Basis", "measured, modeled, maximum, off or unknown."},
    {"phases.start", "", "Start", "In UTC."},
    {"phases.hours", "h", "In service", "Its hours with equipment in service."},
    {"phases.mean_kw", "kW", "Mean power", "Over those hours."},
    {"phases.energy_mwh", "MWh", "IT energy", "In the base scenario."},
    {0},
};

typedef struct {
    wy_label name;
    double hours, mwh, nameplate_mwh;
} month;

typedef struct {
    double *phase_mwh; /* for each row */
    double label_mwh[WY_LABELS];
    GArray *months;
} sums;

static void add_span(const wy_span *span, double mwh, sums *all)
{
    if (span->month == all->months->len)
        g_array_append_val(all->months, (month){wy_period_month(&span->book->period, span->from)});
    month *own = &g_array_index(all->months, month, span->month);
    own->hours += span->group->title.index ? 0 : wy_hours(span->to - span->from);
    own->mwh += mwh;
    own->nameplate_mwh += wy_span_mwh(span, span->rated_kw);
    if (span->phase)
        all->phase_mwh[span->phase->index] += mwh;
    double shares[WY_LABELS];
    wy_span_labels(span, shares);
    for (int label = 0; label < WY_LABELS && !isnan(mwh); label++)
        all->label_mwh[label] += shares[label] * mwh;
}

static void report_group(const wy_workbook *book, const wy_group *group, sums *all, wy_frame *table)
{
    double group_mwh = 0, nameplate_mwh = 0;
    const wy_phase *warned = NULL;
    for (wy_span span = wy_spans_of(book, group); wy_span_next(&span);) {
        double kw = wy_span_kw(&span, WY_BASE_CASE), mwh = wy_span_mwh(&span, kw);
        add_span(&span, mwh, all);
        group_mwh += mwh;
        nameplate_mwh += wy_span_mwh(&span, span.rated_kw);
        if (kw > span.rated_kw * (1 + 1e-6) && span.phase != warned) {
            warned = span.phase;
            wy_warn_of_row(table->owner, book, warned->cite, "at %s the group draws %g kW, above its maximum of %g kW",
                           wy_workbook_time(book, span.from).text, kw, span.rated_kw);
        }
    }
    wy_result_set_or(table->owner, group_mwh, "a power of this group is unknown", "it.by_group.%s.energy_mwh",
                     group->title.key);
    wy_result_set_or(table->owner, nameplate_mwh, "a quantity or a maximum is blank", "it.by_group.%s.nameplate_mwh",
                     group->title.key);
    wy_frame_put_text(table, "asset_group", group->title.text);
    wy_frame_put(table, "energy_mwh", group_mwh);
    wy_frame_put(table, "nameplate_mwh", nameplate_mwh);
    wy_frame_put(table, "capacity_factor", nameplate_mwh > 0 ? group_mwh / nameplate_mwh : NAN);
}

static void report_phases(const wy_workbook *book, const double *phase_mwh, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "phases", false);
    g_autofree double *title_mwh = g_new0(double, book->phase_titles->len + 1);
    for (guint i = 0; i < book->phases->len; i++) {
        const wy_phase *phase = book->phases->pdata[i];
        double hours = wy_hours(phase->in_service), mwh = phase_mwh[i];
        title_mwh[phase->title->index] += mwh;
        wy_frame_put_text(table, "phase", phase->title->text);
        wy_frame_put_text(table, "asset_group", phase->group->title.text);
        wy_frame_put_text(table, "power_basis", wy_basis_names[phase->basis]);
        wy_frame_put_text(table, "start", wy_workbook_time(book, phase->from).text);
        wy_frame_put(table, "hours", hours);
        wy_frame_put(table, "mean_kw", hours > 0 ? mwh * 1000 / hours : NAN);
        wy_frame_put(table, "energy_mwh", mwh);
        if (isnan(mwh))
            wy_warn_of_row(result, book, phase->cite, "the energy of \"%s\" is unknown, and so is every total",
                           wy_excerpt_of(phase->title->text).text);
        if (fabs(phase->it_mwh - mwh) > 0.005 * (1 + mwh))
            wy_warn_of_row(result, book, phase->cite, "it_mwh is %g, but the phase's power gives %g, which is used",
                           phase->it_mwh, mwh);
    }
    for (guint i = 0; i < book->phase_titles->len; i++)
        wy_result_set_or(result, title_mwh[i], "a power in this phase is unknown", "it.by_phase.%s.energy_mwh",
                         ((const wy_title *)book->phase_titles->pdata[i])->key);
}

void wy_report_breakdowns(const wy_workbook *book, const wy_plan_totals *base, wy_result *result)
{
    wy_result_declare(result, wy_breakdown_terms);
    g_autofree double *phase_mwh = g_new0(double, book->phases->len + 1);
    g_autoptr(GArray) months = g_array_new(FALSE, FALSE, sizeof(month));
    sums all = {phase_mwh, .months = months};
    wy_frame *table = wy_result_add_frame(result, "groups", false);
    for (guint i = 0; i < book->groups->len; i++)
        report_group(book, book->groups->pdata[i], &all, table);
    report_phases(book, phase_mwh, result);

    for (int label = 0; label < WY_LABELS; label++) {
        const char *name = wy_evidence_names[label];
        wy_result_set(result, all.label_mwh[label], "it.by_label.%s.energy_mwh", name);
        wy_result_set_or(result, all.label_mwh[label] / base->known_mwh, "no energy is known", "it.by_label.%s.share",
                         name);
    }
    table = wy_result_add_frame(result, "monthly", false);
    for (guint i = 0; i < months->len; i++) {
        const month *own = &g_array_index(months, month, i);
        wy_frame_put_text(table, "month", own->name.text);
        wy_frame_put(table, "hours", own->hours);
        wy_frame_put(table, "energy_mwh", own->mwh);
        wy_frame_put(table, "nameplate_mwh", own->nameplate_mwh);
    }
}
