#include "sim/scenario/accounts/run_draw.h"

#include <math.h>

wy_billed_load wy_run_draw(const wy_result *run, const wy_period *period, wy_tick step, const double *it_kw,
                           const double *facility_kw, wy_result *result)
{
    wy_billed_load draw = {*period,
                           step,
                           facility_kw ? facility_kw : it_kw,
                           .energy_gain = 1,
                           .covers = "IT only",
                           .gpu_hours = wy_result_number(run, "busy.gpu_hours")};
    const char *origin = wy_result_text(run, "facility.origin");
    if (facility_kw) {
        draw.covers = g_strcmp0(origin, "plant") ? "the facility, with a hypothetical plant" : "the facility";
    } else if (origin) {
        draw.covers = "the facility, by a stated PUE";
        draw.energy_gain = fmax(wy_result_number(run, "facility.pue"), 1);
        draw.overhead_kw = wy_result_number(run, "facility.peak_kw") - wy_result_number(run, "it.peak_kw");
        draw.no_demand = "a stated PUE gives no facility peak; state facility.peak_overhead_kw, or describe "
                         "facility.plant";
    } else {
        wy_result_warn(result, "there is no facility, so cost and emissions cover IT only, without cooling or losses; "
                               "add facility.pue or facility.plant");
    }
    return draw;
}
