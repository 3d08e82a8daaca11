#include "sim/run/efficiency.h"

#include <math.h>

const wy_term wy_efficiency_terms[] = {
    {"work.per_mwh", "GPU-h/MWh", "Work for a MWh",
     "work.done_gpu_hours / the site's energy, serving included: at the meter with a facility, and otherwise of IT."},
    {"work.per_cost", "GPU-h", "Work for a unit of the bill",
     "work.done_gpu_hours / cost.total: for a dollar, if that is in USD."},
    {"work.floor_mwh", "MWh", "Energy of the floors", "The IT energy that floors on the GPUs' power added."},
    {0},
};

void wy_report_efficiency(const wy_site *site, const wy_it_run *run, const wy_site_load *drawn, double cost,
                          wy_result *result)
{
    wy_result_declare(result, wy_efficiency_terms);
    double floor_w_ticks = run->floor_w_ticks;
    for (size_t i = 0; i < wy_pool_trace_count(&site->fleet); i++)
        floor_w_ticks += run->load->usage[i].floor_w_ticks;
    if (site->demand || floor_w_ticks > 0)
        wy_result_set(result, floor_w_ticks / WY_HOUR / 1e6, "work.floor_mwh");
    if (!site->demand || !wy_fleet_has_gpus(&site->fleet))
        return;
    wy_billed_load billed = wy_billed_load_of(drawn, NULL);
    double done = run->done_gpu_hours, mwh = wy_billed_load_kwh(&billed, 0, site->period.length) / 1000;
    wy_result_set_or(result, done / mwh, "the site drew no energy", "work.per_mwh");
    wy_result_set_or(result, cost > 0 ? done / cost : NAN, "there is no cost.total above zero", "work.per_cost");
}
