#include "sim/scenario/accounts/accounts.h"

#include "facility/accounts/tariff/figures.h"
#include "sim/scenario/accounts/emission_keys.h"
#include "sim/scenario/accounts/run_draw.h"
#include "sim/scenario/accounts/tariff_keys.h"

struct wy_accounts {
    wy_tariff *tariff;    /* NULL without one */
    wy_grid_factors grid; /* set if the scenario has `emissions` */
    wy_readings *intensity;
};

bool wy_site_read_accounts(wy_site *site, GError **error)
{
    const wy_settings *settings = site->settings;
    wy_accounts *accounts = site->accounts = g_new0(wy_accounts, 1);
    if (settings->tariff) {
        accounts->tariff = wy_tariff_from_keys(settings->tariff, &site->period, site->notes, error);
        if (!accounts->tariff)
            return false;
        wy_report_tariff_notes(accounts->tariff, NULL, site->notes);
    }
    return !settings->emissions || wy_grid_factors_read(settings->emissions, &site->period, &accounts->grid,
                                                        &accounts->intensity, site->owned, site->notes, error);
}

void wy_accounts_free(wy_accounts *accounts)
{
    if (!accounts)
        return;
    wy_tariff_free(accounts->tariff);
    wy_readings_free(accounts->intensity);
    g_free(accounts);
}

void wy_site_report_accounts(const wy_site *site, const double *it_kw, const double *facility_kw, wy_result *result)
{
    const wy_accounts *accounts = site->accounts;
    bool has_grid = site->settings->emissions;
    wy_billed_load draw = {0};
    if (accounts->tariff || has_grid)
        draw = wy_run_draw(result, &site->period, WY_MINUTE, it_kw, facility_kw, result);
    if (accounts->tariff) {
        g_autoptr(wy_bill) bill = wy_bill_new(accounts->tariff, &draw);
        wy_report_bill(bill, result);
    } else {
        wy_result_declare(result, wy_cost_terms);
        wy_result_set_absent(result, "the scenario has no tariff", "cost.total");
    }
    if (has_grid) {
        wy_report_emissions(&accounts->grid, &draw, result);
    } else {
        wy_result_declare(result, wy_emission_terms);
        wy_result_set_absent(result, "the scenario has no emission factor", "emissions.location_t");
    }
}
