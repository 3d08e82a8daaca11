#include "sim/studies/size/change.h"

#include <math.h>

static const char *const figures[] = {
    "fleet.nodes", "busy.gpu_hours", "it.energy_mwh", "facility.energy_mwh", "cost.total", "emissions.location_t",
};
/* The parts whose capacity does not depend on the weather. */
static const char *const parts[] = {"transformer", "ups", "pdu", "air", "liquid"};

static double mean(const GPtrArray *runs, const char *figure)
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
            wy_result_warn(result,
                           "the plant sizes itself to the fleet, so the answer has another plant; to keep the "
                           "scenario's own, set facility.plant.design_it_kw=%.0f",
                           design_kw);
    }
}

void wy_report_changes(const GPtrArray *given, const GPtrArray *answered, wy_result *result)
{
    wy_frame *table = wy_result_add_frame(result, "changes", false);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        double before = mean(given, figures[i]), after = mean(answered, figures[i]);
        if (isnan(after - before))
            continue;
        const wy_term *term = &wy_result_figure(answered->pdata[0], figures[i])->term;
        wy_frame_put_text(table, "figure", term->name);
        wy_frame_put_text(table, "label", term->label);
        wy_frame_put_text(table, "unit", term->unit);
        wy_frame_put(table, "as_given", before);
        wy_frame_put(table, "at_value", after);
        wy_frame_put(table, "difference", after - before);
    }
    warn_of_resized_plant(given->pdata[0], answered->pdata[0], result);
}
