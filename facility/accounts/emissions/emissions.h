/* Scope 2 emissions of a draw, by the two methods of the GHG Protocol. Factors are in kg of CO2e a MWh. */
#pragma once

#include "facility/accounts/billed_load.h"

/* Energy that was bought with its attributes, for the whole period. */
typedef struct {
    const char *name;
    double mwh, kg_per_mwh;
} wy_energy_contract;

typedef struct {
    double kg_per_mwh;         /* of the grid; NAN if there is a series, or no factor */
    const wy_readings *series; /* laid on the period; may be NULL */
    const char *basis;         /* where either comes from, with its date */

    const wy_energy_contract *contracts; /* used in this order, as far as the draw goes */
    size_t contract_count;
    double residual_kg_per_mwh; /* of what they leave; NAN if unknown */
} wy_grid_factors;

extern const wy_term wy_emission_terms[];

/* Sets `emissions.*` and their tables. What the grid does not settle is absent. */
void wy_report_emissions(const wy_grid_factors *grid, const wy_billed_load *draw, wy_result *result);
