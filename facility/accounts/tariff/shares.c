#include "facility/accounts/tariff/shares.h"

#include <math.h>

#include "core/series.h"
#include "facility/accounts/tariff/figures.h"

const wy_term wy_share_terms[] = {
    {"cost.by_tenant.*.total", "currency", "Cost of *",
     "The part of cost.total for the nodes that one tenant holds. The bill is split as the energy and demand charges "
     "would be, if each part were billed alone for its share of each minute's draw."},
    {"cost.without_tenant", "currency", "Cost of idle nodes, serving and other IT",
     "What the tenants leave of cost.total."},
    {"cost.by_pool.*.total", "currency", "Cost of *", "The part of cost.total for one pool, split in the same way."},
    {"cost.without_pool", "currency", "Cost of other IT", "What the pools leave of cost.total."},
    {0},
};

/* The energy and demand charges of a part alone. `room` holds two numbers for each minute. */
static double bill_alone(const wy_bill *bill, const double *it_kw, const double *part_kw, double *room)
{
    const wy_billed_load *site = bill->draw;
    wy_tick length = site->period.length;
    double overhead_kw = fmax(site->overhead_kw, 0), drawn = 0;
    /* Under a stated PUE with an overhead or a store, a minute's energy is no fixed multiple of its demand. */
    double *demand_kw = room, *excess_kw = site->it_kw || overhead_kw > 0 ? room + wy_steps(length, WY_MINUTE) : NULL;
    for (wy_tick minute = 0, from = 0; from < length; minute++, from += WY_MINUTE) {
        bool draws = part_kw[minute] > 1e-9 * it_kw[minute] && it_kw[minute] > 0;
        demand_kw[minute] = draws ? (site->kw[minute] + overhead_kw) * part_kw[minute] / it_kw[minute] : 0;
        drawn += demand_kw[minute];
        if (excess_kw) {
            wy_tick to = MIN(from + WY_MINUTE, length);
            double energy_kw = wy_billed_load_kwh(site, from, to) / wy_hours(to - from);
            excess_kw[minute] = draws ? energy_kw * part_kw[minute] / it_kw[minute] - demand_kw[minute] : 0;
        }
    }
    if (drawn == 0)
        return 0;
    /* A gain of 2 adds the excess once to the energy, and leaves the demand alone. */
    wy_billed_load own = {site->period,           WY_MINUTE,         demand_kw, excess_kw ? 2 : site->energy_gain,
                          .covers = site->covers, .it_kw = excess_kw};
    /* The floors on billed demand are the whole site's. Held against each part, they would make a small one dear. */
    wy_tariff without_floors = *bill->tariff;
    without_floors.contract.count = 0;
    without_floors.ratchet.minimum_kw = 0;
    memset(without_floors.ratchet.earlier_kw, 0, sizeof without_floors.ratchet.earlier_kw);
    g_autoptr(wy_bill) alone = wy_bill_new(&without_floors, &own);
    return alone->costs[WY_ENERGY_COST] + alone->costs[WY_DEMAND_COST];
}

/* Sets the weight of each part, and then of the rest. */
static bool weigh(const wy_bill *bill, const double *it_kw, wy_load_parts parts, double *weights, GError **error)
{
    size_t minutes = (size_t)wy_steps(bill->draw->period.length, WY_MINUTE);
    g_autofree double *rest_kw = wy_series_new(3 * minutes, error);
    if (!rest_kw)
        return false;
    memcpy(rest_kw, it_kw, minutes * sizeof *rest_kw);
    for (size_t i = 0; i < parts.count; i++) {
        weights[i] = bill_alone(bill, it_kw, parts.kw[i], rest_kw + minutes);
        for (size_t minute = 0; minute < minutes; minute++)
            rest_kw[minute] -= parts.kw[i][minute];
    }
    weights[parts.count] = bill_alone(bill, it_kw, rest_kw, rest_kw + minutes);
    return true;
}

bool wy_report_shares(const wy_bill *bill, const double *it_kw, wy_load_parts parts, wy_result *result, GError **error)
{
    g_autofree double *weights = g_new0(double, parts.count + 1);
    weights[0] = 1;
    if (parts.kw[0] && isfinite(bill->total) && !weigh(bill, it_kw, parts, weights, error))
        return false;
    double sum = 0;
    for (size_t i = 0; i <= parts.count; i++)
        sum += weights[i];
    const char *why = isfinite(bill->total) ? "the tariff has no charge for energy or demand to split the bill by"
                                            : "cost.total is not known";
    wy_declare_in_currency(result, wy_share_terms, bill->tariff->currency);
    for (size_t i = 0; i < parts.count; i++)
        wy_result_set_or(result, bill->total * (weights[i] / sum), why, "cost.by_%s.%s.total", parts.kind,
                         parts.names[i]);
    wy_result_set_or(result, bill->total * (weights[parts.count] / sum), why, "cost.without_%s", parts.kind);
    return true;
}
