#include "facility/accounts/emissions/emissions.h"

#include <math.h>

const wy_term wy_emission_terms[] = {
    {"emissions.location_t", "t CO2e", "Emissions by location", "The energy at the grid's factor, in metric tonnes."},
    {"emissions.market_t", "t CO2e", "Emissions by market",
     "Contracted energy at its contracts' factors, and the rest at the residual factor."},
    {"emissions.kg_per_mwh", "kg/MWh", "Grid factor", "The mean of the grid's factor, weighted by the load."},
    {"emissions.kg_per_gpu_hour", "kg/GPU-h", "Emissions of a GPU-hour", "emissions.location_t / busy.gpu_hours."},
    {"emissions.energy_mwh", "MWh", "Energy counted", "The energy of what the emissions cover."},
    {"emissions.contracted_mwh", "MWh", "Energy under contract", "The part of it that contracts cover."},
    {"emissions.covers", "", "The emissions cover", "IT only, or the facility and how it was modeled."},
    {"emissions.basis", "", "Source of the factor", "Where the grid's factor comes from, with its date."},
    {"emissions_monthly", "", "Emissions by month", "Table: a row for each local month that the period touches."},
    {"emissions_monthly.month", "", "Month", "The year and month."},
    {"emissions_monthly.energy_mwh", "MWh", "Energy", "Of that month's hours within the period."},
    {"emissions_monthly.location_t", "t CO2e", "Emissions by location", "Of that energy."},
    {"emissions_market", "", "Emissions by contract", "Table: a row for each contract, and one for the residual mix."},
    {"emissions_market.name", "", "Supply", "The contract's name."},
    {"emissions_market.energy_mwh", "MWh", "Energy", "As much of it as the site used."},
    {"emissions_market.kg_per_mwh", "kg/MWh", "Factor", "As stated."},
    {"emissions_market.market_t", "t CO2e", "Emissions", "Their product."},
    {0},
};

static void report_location(const wy_grid_factors *grid, const wy_billed_load *draw, double mwh, wy_result *result)
{
    if (!grid->series && isnan(grid->kg_per_mwh)) {
        wy_result_set_absent(result, "no factor of the grid is given", "emissions.location_t");
        return;
    }
    wy_frame *months = wy_result_add_frame(result, "emissions_monthly", false);
    double kg = 0;
    for (wy_tick from = 0, to; from < draw->period.length; from = to) {
        to = MIN(wy_period_next_month(&draw->period, from), draw->period.length);
        double kwh = wy_billed_load_kwh(draw, from, to);
        double own_kg =
            (grid->series ? wy_billed_load_weighted(draw, grid->series, from, to) : kwh * grid->kg_per_mwh) / 1000;
        wy_frame_put_text(months, "month", wy_period_month(&draw->period, from).text);
        wy_frame_put(months, "energy_mwh", kwh / 1000);
        wy_frame_put(months, "location_t", own_kg / 1000);
        kg += own_kg;
    }
    wy_result_set(result, kg / 1000, "emissions.location_t");
    wy_result_set_or(result, kg / mwh, "no energy was drawn", "emissions.kg_per_mwh");
    wy_result_set_or(result, kg / draw->gpu_hours, "no busy GPU-hours are known", "emissions.kg_per_gpu_hour");
    wy_result_set_text(result, grid->basis, "emissions.basis");
}

static double put_supply(wy_frame *table, wy_energy_contract supply)
{
    double tonnes = supply.mwh * supply.kg_per_mwh / 1000;
    wy_frame_put_text(table, "name", supply.name);
    wy_frame_put(table, "energy_mwh", supply.mwh);
    wy_frame_put(table, "kg_per_mwh", supply.kg_per_mwh);
    wy_frame_put(table, "market_t", tonnes);
    return tonnes;
}

static void report_market(const wy_grid_factors *grid, double mwh, wy_result *result)
{
    if (!grid->contract_count && isnan(grid->residual_kg_per_mwh)) {
        wy_result_set_absent(result, "no contracts and no residual factor are given", "emissions.market_t");
        return;
    }
    wy_frame *table = wy_result_add_frame(result, "emissions_market", false);
    double tonnes = 0, left_mwh = mwh, bought_mwh = 0;
    for (size_t i = 0; i < grid->contract_count; i++) {
        wy_energy_contract used = grid->contracts[i];
        bought_mwh += used.mwh;
        used.mwh = MIN(used.mwh, left_mwh);
        left_mwh -= used.mwh;
        tonnes += put_supply(table, used);
    }
    if (left_mwh > 1e-9 * mwh)
        tonnes += put_supply(table, (wy_energy_contract){"Residual mix", left_mwh, grid->residual_kg_per_mwh});
    if (bought_mwh > (1 + 1e-9) * mwh)
        wy_result_mention(result, "the contracts supply %.6g MWh, and the site uses %.6g; the surplus offsets nothing",
                          bought_mwh, mwh);
    wy_result_set_or(result, tonnes, "the contracts leave some energy, and no residual factor is given",
                     "emissions.market_t");
    wy_result_set(result, mwh - left_mwh, "emissions.contracted_mwh");
}

void wy_report_emissions(const wy_grid_factors *grid, const wy_billed_load *draw, wy_result *result)
{
    double mwh = wy_billed_load_kwh(draw, 0, draw->period.length) / 1000;
    wy_result_declare(result, wy_emission_terms);
    report_location(grid, draw, mwh, result);
    report_market(grid, mwh, result);
    wy_result_set(result, mwh, "emissions.energy_mwh");
    wy_result_set_text(result, draw->covers, "emissions.covers");
}
