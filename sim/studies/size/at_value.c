#include "sim/studies/size/at_value.h"

#include <math.h>

#include "core/result_parts.h"
#include "output/format.h"
#include "output/unequal_work.h"

/* What an answer may save, and what that costs in work. A * stands for any name. */
static const char *const changed[] = {
    "fleet.nodes",         "busy.gpu_hours", "work.done_gpu_hours",    "jobs.mean_wait_h",
    "jobs.p95_wait_h",     "listed.*.end_h", "serving.unserved_share", "it.energy_mwh",
    "facility.energy_mwh", "cost.total",     "emissions.location_t",   "storage.*.capital_cost",
};
/* The parts whose capacity does not depend on the weather. */
static const char *const parts[] = {"transformer", "ups", "pdu", "air", "liquid"};

double wy_mean_of_runs(const GPtrArray *runs, const char *figure)
{
    double sum = 0;
    for (guint i = 0; i < runs->len; i++)
        sum += wy_result_number(runs->pdata[i], figure);
    return sum / runs->len;
}

static void warn_of_resized_plant(const wy_result *given, const wy_result *answered, wy_result *result)
{
    double design_kw = wy_result_number(given, "facility.design_it_kw");
    if (wy_result_number(answered, "facility.design_it_kw") == design_kw ||
        g_str_has_prefix(wy_result_text(result, "size.key"), "facility."))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *name = g_strdup_printf("facility.limits.%s.capacity_kw", parts[i]);
        if (fabs(wy_result_number(given, name) - wy_result_number(answered, name)) > 0)
            wy_result_mention(result,
                              "the plant sizes itself to the fleet, so the answer has another plant; to keep the "
                              "scenario's own, set facility.plant.design_it_kw=%.0f",
                              design_kw);
    }
}

/* A figure that only one side has keeps its row: a job that no longer ends is the highest cost of all. */
static void add_change(const wy_term *term, const GPtrArray *given, const GPtrArray *answered, wy_frame *table)
{
    double before = wy_mean_of_runs(given, term->name), after = wy_mean_of_runs(answered, term->name);
    if (isnan(before) && isnan(after))
        return;
    wy_frame_put_text(table, "figure", term->name);
    wy_frame_put_text(table, "label", term->label);
    wy_frame_put_text(table, "unit", term->unit);
    wy_frame_put(table, "as_given", before);
    wy_frame_put(table, "at_value", after);
    wy_frame_put(table, "difference", after - before);
}

static void report_changes(const GPtrArray *given, const GPtrArray *answered, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "changes", false);
    const GPtrArray *figures = ((const wy_result *)answered->pdata[0])->figures;
    for (size_t i = 0; i < G_N_ELEMENTS(changed); i++)
        for (guint j = 0; j < figures->len; j++) {
            const wy_term *term = &((const wy_figure *)figures->pdata[j])->term;
            if (g_pattern_match_simple(changed[i], term->name))
                add_change(term, given, answered, table);
        }
    warn_of_resized_plant(given->pdata[0], answered->pdata[0], result);
    g_auto(wy_work_range) work = {0};
    wy_work_range_add_runs(&work, "the scenario as given", (const wy_result *const *)given->pdata, given->len);
    wy_work_range_add_runs(&work, "the answer", (const wy_result *const *)answered->pdata, answered->len);
    wy_work_range_warn(&work, result);
}

static double highest(const GPtrArray *runs, const char *figure)
{
    double most = NAN;
    for (guint i = 0; i < runs->len; i++)
        most = fmax(most, wy_result_number(runs->pdata[i], figure));
    return most;
}

void wy_report_at_value(const GPtrArray *runs, const GPtrArray *fine, const GPtrArray *given,
                        const wy_scenario *scenario, wy_result *result)
{
    if (given)
        report_changes(given, runs, result);
    const wy_result *most_warned = runs->pdata[0];
    double utilization = 0;
    for (guint i = 0; i < runs->len; i++) {
        const wy_result *run = runs->pdata[i];
        utilization += wy_result_number(run, "utilization.mean") / runs->len;
        most_warned = run->warnings->len > most_warned->warnings->len ? run : most_warned;
    }
    wy_result_set_or(result, utilization,
                     wy_result_figure(runs->pdata[0], "it.measured_step") ? "the IT load is measured"
                                                                          : "no node is in service",
                     "at_value.utilization");
    wy_result_set(result, highest(runs, "it.peak_kw"), "at_value.peak_1min_kw");
    wy_result_set_or(result, highest(fine, "peaks_kw.100ms"), "the scenario cannot be run at 0.1 s",
                     "at_value.peak_100ms_kw");
    wy_result_set_or(result, highest(runs, "it.ceiling_kw"), "the IT load is measured", "at_value.ceiling_kw");
    wy_result_set_or(result, highest(runs, "it.peak_rated_kw"), "the IT load is measured", "at_value.rated_kw");
    g_autofree char *command = g_strconcat("wattyear run ", scenario->words->str, NULL);
    wy_result_set_text(result, command, "size.run_command");

    if (highest(runs, "jobs.rejected") > 0)
        wy_result_warn(result,
                       "at the answer %s jobs can never fit, and so neither wait nor draw power; to rule that out, "
                       "add --limit 'jobs.rejected<=0'",
                       wy_format_number(highest(runs, "jobs.rejected")).text);
    wy_result_copy_warnings(result, most_warned, "at the answer: ");
}
