#include "sim/studies/size/at_value.h"

#include <math.h>

#include "output/format.h"

static double highest(const GPtrArray *runs, const char *figure)
{
    double most = NAN;
    for (guint i = 0; i < runs->len; i++)
        most = fmax(most, wy_result_number(runs->pdata[i], figure));
    return most;
}

void wy_report_at_value(const GPtrArray *runs, const wy_scenario *scenario, wy_result *result)
{
    const wy_result *most_warned = runs->pdata[0];
    double utilization = 0;
    for (guint i = 0; i < runs->len; i++) {
        const wy_result *run = runs->pdata[i];
        utilization += wy_result_number(run, "utilization.mean") / runs->len;
        most_warned = run->warnings->len > most_warned->warnings->len ? run : most_warned;
    }
    wy_result_set_or(result, utilization, "no node is in service", "at_value.utilization");
    wy_result_set(result, highest(runs, "it.peak_kw"), "at_value.peak_1min_kw");
    wy_result_set_or(result, highest(runs, "peaks_kw.100ms"), "the scenario cannot be run at 0.1 s",
                     "at_value.peak_100ms_kw");
    wy_result_set(result, highest(runs, "it.ceiling_kw"), "at_value.ceiling_kw");
    wy_result_set(result, highest(runs, "it.peak_rated_kw"), "at_value.rated_kw");
    g_autofree char *command = g_strconcat("wattyear run ", scenario->words->str, NULL);
    wy_result_set_text(result, command, "size.run_command");

    if (highest(runs, "jobs.rejected") > 0)
        wy_result_warn(result,
                       "at the answer %s jobs can never fit, and so neither wait nor draw power; to rule that out, "
                       "add --limit 'jobs.rejected<=0'",
                       wy_format_number(highest(runs, "jobs.rejected")).text);
    for (guint i = 0; i < most_warned->warnings->len; i++)
        wy_result_warn(result, "at the answer: %s", (const char *)most_warned->warnings->pdata[i]);
}
