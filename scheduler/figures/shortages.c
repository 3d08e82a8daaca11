#include "scheduler/figures/shortages.h"

#include <inttypes.h>

const wy_term wy_shortage_terms[] = {
    {"fleet.overbooked_hours", "h", "Hours overbooked",
     "Time with more GPUs busy than in service, which takes an as-run replay or a job that outruns its limit."},
    {"fleet.overbooked_peak_gpus", "GPUs", "Most GPUs overbooked", "The most GPUs busy beyond those in service."},
    {"power_budget.bound_hours", "h", "Hours the budget bound",
     "Time during which a job that was next to start had its GPUs but not the power."},
    {0},
};

void wy_add_shortages(wy_shortages *shortages, const wy_dispatch *dispatch, const wy_failures *failures, wy_tick now)
{
    wy_tick elapsed = now - MAX(dispatch->now, 0);
    int64_t overbooked = 0;
    for (size_t i = 0; i < dispatch->rules.fleet->pool_count; i++)
        overbooked += MAX(-dispatch->resources.gpus[i].free -
                              failures->by_pool[i].down * dispatch->rules.fleet->pools[i].hardware.gpus,
                          0);
    if (elapsed > 0 && overbooked) {
        shortages->overbooked_ticks += elapsed;
        shortages->most_overbooked = MAX(shortages->most_overbooked, overbooked);
    }
    if (elapsed > 0 && dispatch->is_power_bound)
        shortages->bound_ticks += elapsed;
}

void wy_report_shortages(const wy_shortages *shortages, const wy_dispatch *dispatch, bool is_as_run, wy_result *result)
{
    wy_result_declare(result, wy_shortage_terms);
    wy_result_set(result, wy_hours(shortages->overbooked_ticks), "fleet.overbooked_hours");
    wy_result_set_count(result, shortages->most_overbooked, "fleet.overbooked_peak_gpus");
    if (shortages->overbooked_ticks)
        wy_result_warn(
            result,
            "for %.3g h, jobs held up to %" PRId64
            " more %s than were in service, and the load counts them all, so it.ceiling_kw does not hold; %s",
            wy_hours(shortages->overbooked_ticks), shortages->most_overbooked,
            wy_fleet_pools_for(dispatch->rules.fleet, WY_ANY_CORE_POOL) ? "GPUs or cores" : "GPUs",
            is_as_run ? "unless jobs were suspended, check the fleet's size against the log"
                      : "they outran their limits");
    if (dispatch->resources.has_budget)
        wy_result_set(result, wy_hours(shortages->bound_ticks), "power_budget.bound_hours");
}
