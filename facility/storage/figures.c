#include "facility/storage/figures.h"

#include "facility/accounts/tariff/figures.h"

#define HOURS_A_YEAR 8760
#define NOTABLE_RISE 1.01

const wy_term wy_storage_terms[] = {
    {"storage.*.task", "", "Task of *", "What it is run for."},
    {"storage.*.power_kw", "kW", "Rated power of *", "As stated."},
    {"storage.*.energy_kwh", "kWh", "Usable energy of *", "As stated."},
    {"storage.*.discharged_mwh", "MWh", "Discharged by *", "At its terminals."},
    {"storage.*.charged_mwh", "MWh", "Charged into *", "At its terminals."},
    {"storage.*.loss_mwh", "MWh", "Losses of *", "In charging and discharging."},
    {"storage.*.change_mwh", "MWh", "Change in the charge of *", "What it holds at the end less that at the start."},
    {"storage.*.peak_kw", "kW", "Power used of *",
     "The most that its task took: the highest discharge, or for `smooth` the highest flow either way."},
    {"storage.*.peak_charge_kw", "kW", "Highest charging of *", "At its terminals."},
    {"storage.*.deepest_kwh", "kWh", "Deepest draw on *", "The largest fall of its charge from any earlier level."},
    {"storage.*.cycles", "cycles", "Cycles of *", "The energy drawn from it, before losses / its usable energy."},
    {"storage.*.short_hours", "h", "Time that * fell short",
     "When it was too empty, too full or too weak for `shave_to_kw` or `smooth`."},
    {"storage.*.saving", "currency", "Saving of *",
     "The bill of the load before it less that of the load after it, over the period."},
    {"storage.*.foresight_saving", "currency", "Saving of * with foresight",
     "With `cut_bill`: the same with perfect knowledge, by the minute. No controller gets more."},
    {"storage.*.rule_saving", "currency", "Saving of * by rule",
     "With `cut_bill`: the same from the past and the tariff alone."},
    {"storage.*.capital_cost", "currency", "Capital cost of *", "From its `cost`."},
    {"storage.*.payback_years", "years", "Simple payback of *",
     "The capital cost / the saving in 8,760 hours, without upkeep, ageing or interest."},
    {0},
};

static char *task_text(const wy_storage *storage)
{
    if (storage->task == WY_SHAVE)
        return g_strdup_printf("shave to %.10g kW", storage->shave_to_kw);
    if (storage->task == WY_SMOOTH)
        return g_strdup_printf("smooth to %.10g kW within %s", storage->swing_kw,
                               wy_duration_text(storage->within).text);
    return g_strdup(storage->task == WY_CUT_BY_RULE ? "cut the bill by rule" : "cut the bill with foresight");
}

static void report_flows(const wy_store *store, wy_result *result)
{
    const wy_storage *storage = store->storage;
    const char *name = storage->name;
    double drawn_kwh = store->discharged_kwh / storage->efficiency;
    double loss_kwh = drawn_kwh - store->discharged_kwh + store->charged_kwh * (1 - storage->efficiency);
    wy_result_set(result, store->discharged_kwh / 1000, "storage.%s.discharged_mwh", name);
    wy_result_set(result, store->charged_kwh / 1000, "storage.%s.charged_mwh", name);
    wy_result_set(result, loss_kwh / 1000, "storage.%s.loss_mwh", name);
    wy_result_set(result, (store->charged_kwh * storage->efficiency - drawn_kwh) / 1000, "storage.%s.change_mwh", name);
    wy_result_set(result, fmax(store->most_discharge_kw, storage->task == WY_SMOOTH ? store->most_charge_kw : 0),
                  "storage.%s.peak_kw", name);
    wy_result_set(result, store->most_charge_kw, "storage.%s.peak_charge_kw", name);
    wy_result_set(result, store->deepest_kwh, "storage.%s.deepest_kwh", name);
    wy_result_set(result, drawn_kwh > 0 ? drawn_kwh / storage->energy_kwh : 0, "storage.%s.cycles", name);
}

static void report_shortfalls(const wy_store *store, const wy_period *period, wy_result *result)
{
    const wy_storage *storage = store->storage;
    bool began_empty = storage->task == WY_SMOOTH && storage->start_kwh == 0;
    const char *const causes[WY_SHORTFALLS] = {
        [WY_EMPTY] = began_empty ? "empty, and steers back there at any size; start it half full (start_share: 0.5)"
                                 : "empty; raise its energy_kwh",
        [WY_FULL] = storage->start_kwh == storage->energy_kwh
                        ? "full, and so cannot take up a fall at any size; start it half full (start_share: 0.5)"
                        : "full, and cannot take up a fall; raise its energy_kwh",
        [WY_TOO_WEAK] = "undersized; raise its power_kw"};
    for (int i = 0; i < WY_SHORTFALLS; i++) {
        wy_tick own = store->short_ticks[i];
        if (own)
            wy_result_warn(result, "storage.%s falls short for %.4g %s, first at %s, as it is %s", storage->name,
                           own < WY_HOUR ? wy_seconds(own) : wy_hours(own), own < WY_HOUR ? "s" : "h",
                           wy_time_text(period->start_utc + store->first_short[i]).text, causes[i]);
    }
    wy_result_set(result, wy_hours(wy_store_short_ticks(store)), "storage.%s.short_hours", storage->name);
}

static void warn_of_new_peak(const wy_store *store, const wy_period *period, wy_result *result)
{
    size_t minutes = (size_t)wy_steps(period->length, WY_MINUTE);
    double before_kw = wy_extent_of(store->before_kw, minutes).most;
    double after_kw = wy_extent_of(store->after_kw, minutes).most;
    if (after_kw > NOTABLE_RISE * before_kw)
        wy_result_warn(result, "storage.%s raises the highest minute from %.0f to %.0f kW as it recharges",
                       store->storage->name, before_kw, after_kw);
}

static void report_money(const wy_store *store, const wy_bill_cuts *cuts, const wy_tariff *tariff,
                         const wy_site_load *site, wy_result *result)
{
    const wy_storage *storage = store->storage;
    const char *name = storage->name, *unknown = tariff ? "the bill has no total" : "the scenario has no tariff";
    double saving =
        tariff ? wy_bill_total_with(tariff, site, store->before_kw) - wy_bill_total_with(tariff, site, store->after_kw)
               : NAN;
    if (tariff)
        wy_result_set_or(result, saving, unknown, "storage.%s.saving", name);
    if (wy_cuts_bill(storage)) {
        wy_result_set_or(result, cuts->foresight_saving, unknown, "storage.%s.foresight_saving", name);
        wy_result_set_or(result, cuts->rule_saving, unknown, "storage.%s.rule_saving", name);
    }
    if (storage->task == WY_CUT_BY_RULE && saving < 0)
        wy_result_warn(result,
                       "storage.%s loses money by rule: it learns the load from the past, and must be recharged by the "
                       "period's end; judge it on several months",
                       name);
    if (isnan(storage->capital_cost))
        return;
    double years = wy_hours(site->period->length) / HOURS_A_YEAR;
    wy_result_set(result, storage->capital_cost, "storage.%s.capital_cost", name);
    wy_result_set_or(result, saving > 0 ? storage->capital_cost / (saving / years) : NAN,
                     isnan(saving) ? unknown : "it saves nothing on the bill", "storage.%s.payback_years", name);
    if (saving > 0 && years < 0.99)
        wy_result_warn(result, "the payback of storage is extrapolated from %.3g days to a year", years * 365);
}

void wy_report_storage(const wy_store *store, const wy_bill_cuts *cuts, const wy_tariff *tariff,
                       const wy_site_load *site, wy_result *result)
{
    const wy_storage *storage = store->storage;
    g_autofree char *task = task_text(storage);
    wy_declare_in_currency(result, wy_storage_terms, tariff ? tariff->currency : "USD");
    wy_result_set_text(result, task, "storage.%s.task", storage->name);
    wy_result_set(result, storage->power_kw, "storage.%s.power_kw", storage->name);
    wy_result_set(result, storage->energy_kwh, "storage.%s.energy_kwh", storage->name);
    report_flows(store, result);
    report_shortfalls(store, site->period, result);
    warn_of_new_peak(store, site->period, result);
    report_money(store, cuts, tariff, site, result);
}
