/* What one change at a time does to the base scenario's facility energy. Each effect is linear in its step. */
#include "facility/audit/workbook/figures.h"

const wy_term wy_sensitivity_terms[] = {
    {"sensitivity.pue.step", "1", "Step in PUE", "From --pue-step."},
    {"sensitivity.pue.facility_mwh", "MWh", "Effect of the step in PUE", "The step x it.energy_mwh."},
    {"sensitivity.load.step_share", "1", "Step in load", "From --load-step, as a fraction of a group's maximum."},
    {"sensitivity.load.by_group.*.facility_mwh", "MWh", "Effect of the step in load of *",
     "The step x the group's nameplate energy in all phases that are not off x PUE. It is not capped at the maximum."},
    {"sensitivity.hours.step", "h", "Step in hours", "From --hours-step."},
    {"sensitivity.hours.by_group.*.by_phase.*.facility_mwh", "MWh", "Effect of the step in hours of *",
     "The step x the phase's mean power x PUE."},
    {"sensitivity.hours.by_group.*.by_phase.*.net_facility_mwh", "MWh", "Net effect of the step in hours of *",
     "The same, less what the group's other phases would have used in those hours."},
    {"sensitivity", "", "Sensitivity", "Table: a row for each change."},
    {"sensitivity.change", "", "Change", "The input and its step."},
    {"sensitivity.facility_mwh", "MWh", "Facility energy", "What it adds."},
    {"sensitivity.share", "1", "Share", "That, as a share of facility.energy_mwh."},
    {0},
};

typedef struct {
    const wy_workbook *book;
    const wy_plan_totals *base;
    wy_workbook_steps steps;
    const char *lack;
    wy_frame *table;
} study;

/* A group's phases of one name, or all of them. */
typedef struct {
    const wy_title *title;
    double hours, facility_mwh;
} activity;

static void put_change(const study *task, const char *change, double mwh)
{
    wy_frame_put_text(task->table, "change", change);
    wy_frame_put(task->table, "facility_mwh", mwh);
    wy_frame_put(task->table, "share", task->base->facility_mwh > 0 ? mwh / task->base->facility_mwh : NAN);
}

static void report_hours(const study *task, const wy_group *group, const activity *own, const activity *all)
{
    wy_result *result = task->table->owner;
    bool is_alone = own->hours == all->hours;
    double mwh = task->steps.hours * own->facility_mwh / own->hours;
    double displaced_mwh = task->steps.hours * (all->facility_mwh - own->facility_mwh) / (all->hours - own->hours);
    g_autofree char *name =
        g_strdup_printf("sensitivity.hours.by_group.%s.by_phase.%s", group->title.key, own->title->key);
    wy_result_set_or(result, mwh, task->lack, "%s.facility_mwh", name);
    wy_result_set_or(result, is_alone ? NAN : mwh - displaced_mwh,
                     is_alone ? "the group has no other phase" : task->lack, "%s.net_facility_mwh", name);
    g_autofree char *change = g_strdup_printf("%s, %s: %+g h", group->title.text, own->title->text, task->steps.hours);
    put_change(task, change, mwh);
}

static void add_time(activity *own, const wy_span *span, double pue)
{
    own->hours += wy_hours(span->to - span->from);
    own->facility_mwh += wy_span_mwh(span, wy_span_kw(span, WY_BASE_CASE)) * pue;
}

static void report_group(const study *task, const wy_group *group)
{
    const wy_assumption *own_pue = wy_workbook_assumption(task->book, WY_BASE_CASE, WY_INPUT_PUE);
    double mwh = 0;
    g_autoptr(GPtrArray) activities = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_title = g_hash_table_new(NULL, NULL);
    activity all = {0};
    bool is_rated = true;
    for (wy_span span = wy_spans_of(task->book, group); wy_span_next(&span);) {
        if (!span.is_in_service)
            continue;
        activity *own = g_hash_table_lookup(by_title, span.phase->title);
        if (!own) {
            own = g_memdup2(&(activity){span.phase->title}, sizeof *own);
            g_ptr_array_add(activities, own);
            g_hash_table_insert(by_title, (wy_title *)own->title, own);
        }
        double pue = wy_span_pue(&span, own_pue);
        add_time(own, &span, pue);
        add_time(&all, &span, pue);
        is_rated &= !isnan(span.rated_kw);
        if (span.phase->basis != WY_BASIS_OFF)
            mwh += task->steps.load * wy_span_mwh(&span, span.rated_kw) * pue;
    }
    wy_result_set_or(task->table->owner, mwh, is_rated ? task->lack : "a quantity or a maximum is blank",
                     "sensitivity.load.by_group.%s.facility_mwh", group->title.key);
    g_autofree char *change = g_strdup_printf("%s: %+g points of load", group->title.text, 100 * task->steps.load);
    put_change(task, change, mwh);
    for (guint i = 0; i < activities->len && !isnan(task->steps.hours); i++)
        report_hours(task, group, activities->pdata[i], &all);
}

void wy_report_sensitivity(const wy_workbook *book, const wy_plan_totals *base, wy_workbook_steps steps,
                           wy_result *result)
{
    wy_result_declare(result, wy_sensitivity_terms);
    g_autofree char *lack = wy_plan_why_absent(base), *change = g_strdup_printf("PUE %+g", steps.pue);
    study task = {book, base, steps, lack, wy_result_add_frame(result, "sensitivity", false)};
    wy_result_set(result, steps.pue, "sensitivity.pue.step");
    wy_result_set_or(result, steps.pue * base->it_mwh, lack, "sensitivity.pue.facility_mwh");
    put_change(&task, change, steps.pue * base->it_mwh);
    wy_result_set(result, steps.load, "sensitivity.load.step_share");
    if (!isnan(steps.hours))
        wy_result_set(result, steps.hours, "sensitivity.hours.step");
    for (guint i = 0; i < book->groups->len; i++)
        report_group(&task, book->groups->pdata[i]);
}
