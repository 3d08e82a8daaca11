/* Telemetry beside the plan. They are compared only over the hours that were read, and nothing is filled in. */
#include "facility/audit/workbook/figures.h"

const wy_term wy_actual_terms[] = {
    {"actual.energy_mwh", "MWh", "Metered IT energy", "Of the hours in which each of a group's meters has a reading."},
    {"actual.plan_mwh", "MWh", "Planned for those hours", "The base scenario's energy of the same groups and hours."},
    {"actual.difference_share", "1", "Actual against plan",
     "Actual less plan, as a share of the plan, over the hours that have both."},
    {"plan_actual", "", "Plan and actual", "Table: a row for each month of each group that has telemetry."},
    {"plan_actual.month", "", "Month", "The year and month."},
    {"plan_actual.asset_group", "", "Group", "Its name."},
    {"plan_actual.plan_mwh", "MWh", "Plan", "For the whole month."},
    {"plan_actual.metered_share", "1", "Metered", "The share of the month's hours with readings."},
    {"plan_actual.estimated_share", "1", "Estimated", "The share with a reading that is flagged estimated."},
    {"plan_actual.matched_plan_mwh", "MWh", "Plan, metered", "For the hours with readings."},
    {"plan_actual.actual_mwh", "MWh", "Actual", "Over those hours."},
    {"plan_actual.difference_share", "1", "Difference",
     "Actual less plan, as a share of the plan, over the hours that have both."},
    {0},
};

typedef struct {
    wy_label month;
    double ticks, metered_ticks, estimated_ticks, matched_ticks;
    double plan_mwh, actual_mwh;
    double matched_mwh, excess_mwh; /* of the time that has both a plan and readings */
} tally;

static void add_span(tally *own, const wy_span *span)
{
    double ticks = (double)(span->to - span->from),
           plan_mwh = wy_span_mwh(span, wy_span_planned_kw(span, WY_BASE_CASE));
    own->ticks += ticks;
    own->plan_mwh += plan_mwh;
    if (isnan(span->metered_kw))
        return;
    own->metered_ticks += ticks;
    own->estimated_ticks += span->levels[WY_METERS_ESTIMATED] ? ticks : 0;
    own->actual_mwh += wy_span_mwh(span, span->metered_kw);
    if (isnan(plan_mwh))
        return;
    own->matched_ticks += ticks;
    own->matched_mwh += plan_mwh;
    own->excess_mwh += wy_span_mwh(span, span->metered_kw) - plan_mwh;
}

/* It stands beside the actual energy, so it must be of the same hours. */
static double matched_plan(const tally *own)
{
    return own->metered_ticks > 0 && own->matched_ticks == own->metered_ticks ? own->matched_mwh : NAN;
}

static double difference(const tally *own)
{
    return own->matched_mwh > 0 ? own->excess_mwh / own->matched_mwh : NAN;
}

static void put_month(wy_frame *table, const wy_group *group, const tally *own)
{
    wy_frame_put_text(table, "month", own->month.text);
    wy_frame_put_text(table, "asset_group", group->title.text);
    wy_frame_put(table, "plan_mwh", own->plan_mwh);
    wy_frame_put(table, "metered_share", own->metered_ticks / own->ticks);
    wy_frame_put(table, "estimated_share", own->estimated_ticks / own->ticks);
    wy_frame_put(table, "matched_plan_mwh", matched_plan(own));
    wy_frame_put(table, "actual_mwh", own->metered_ticks > 0 ? own->actual_mwh : NAN);
    wy_frame_put(table, "difference_share", difference(own));
}

static void report_group(const wy_workbook *book, const wy_group *group, tally *all, wy_frame *table)
{
    tally own = {0};
    for (wy_span span = wy_spans_of(book, group); wy_span_next(&span);) {
        if (!*own.month.text)
            own.month = wy_period_month(&book->period, span.from);
        add_span(&own, &span);
        add_span(all, &span);
        if (span.to == MIN(span.month_end, book->period.length)) {
            put_month(table, group, &own);
            own = (tally){0};
        }
    }
}

bool wy_group_is_metered(const wy_workbook *book, const wy_group *group)
{
    return wy_stairs_most(&group->levels[WY_METERS_READ], 0, book->period.length) > 0;
}

void wy_report_actuals(const wy_workbook *book, wy_result *result)
{
    wy_result_declare(result, wy_actual_terms);
    wy_frame *table = wy_result_add_frame(result, "plan_actual", false);
    tally all = {0};
    for (guint i = 0; i < book->groups->len; i++)
        if (wy_group_is_metered(book, book->groups->pdata[i]))
            report_group(book, book->groups->pdata[i], &all, table);
    bool is_read = all.metered_ticks > 0;
    const char *lack =
        is_read ? "some metered hours have no plan, or it is zero" : "there is no telemetry for the period";
    wy_result_set_or(result, is_read ? all.actual_mwh : NAN, lack, "actual.energy_mwh");
    wy_result_set_or(result, matched_plan(&all), lack, "actual.plan_mwh");
    wy_result_set_or(result, difference(&all), lack, "actual.difference_share");
}
