/* A load against its contract. */
#include "core/series.h"
#include "facility/grid/figures.h"

const wy_term wy_contract_terms[] = {
    {"grid.contract.capacity_kw", "kW", "Contract", "In the minute of least headroom."},
    {"grid.contract.headroom_kw", "kW", "Headroom under the contract",
     "The least of the contract less the load after storage in any minute; negative if it is passed."},
    {"grid.contract.hours_above", "h", "Hours above the contract", "The minutes whose mean is above it."},
    {0},
};

wy_margin wy_contract_margin(const wy_contract *contract, const wy_billed_load *billed)
{
    const wy_period *period = &billed->period;
    wy_margin margin = {wy_contract_at(contract, period->start_utc + period->length - 1),
                        billed->overhead_kw + INFINITY};
    for (size_t i = 0; i < (size_t)wy_steps(period->length, billed->step); i++) {
        double contract_kw = wy_contract_at(contract, period->start_utc + (wy_tick)i * billed->step);
        double headroom_kw = contract_kw - (billed->kw[i] + billed->overhead_kw);
        if (headroom_kw < margin.headroom_kw)
            margin = (wy_margin){contract_kw, headroom_kw, margin.ticks_above};
        if (headroom_kw < -1e-12 * contract_kw) /* rounding */
            margin.ticks_above += wy_step_ticks(i, billed->step, period->length);
    }
    return margin;
}

void wy_report_margin(wy_margin margin, const char *lead, const char *unknown, wy_result *result)
{
    wy_result_set(result, margin.capacity_kw, "%scapacity_kw", lead);
    wy_result_set_or(result, margin.headroom_kw, unknown, "%sheadroom_kw", lead);
    wy_result_set_or(result, isnan(margin.headroom_kw) ? NAN : wy_hours(margin.ticks_above), unknown, "%shours_above",
                     lead);
}

void wy_report_contract(const wy_contract *contract, const wy_billed_load *billed, bool warns, wy_result *result)
{
    if (!contract->count)
        return;
    wy_margin margin = wy_contract_margin(contract, billed);
    wy_result_declare(result, wy_contract_terms);
    wy_report_margin(margin, "grid.contract.", billed->no_demand, result);
    if (isnan(margin.headroom_kw))
        wy_result_warn(result, "grid.contract or facility.contract_kw is not checked: %s", billed->no_demand);
    if (warns && margin.ticks_above)
        wy_result_warn(result, "the load is above the contract for %g h, by up to %.0f kW",
                       wy_hours(margin.ticks_above), -margin.headroom_kw);
    if (contract->phases[0].from_utc > billed->period.start_utc)
        wy_result_warn(result, "nothing is under contract before %s; add a first phase without a date",
                       wy_time_text(contract->phases[0].from_utc).text);
}
