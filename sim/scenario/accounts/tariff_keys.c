#include "sim/scenario/accounts/tariff_keys.h"

#include <math.h>
#include <string.h>

#include "facility/accounts/tariff/urdb.h"
#include "facility/accounts/tariff/week.h"
#include "readers/series/period.h"
#include "sim/scenario/accounts/charges.h"
#include "sim/scenario/accounts/coincident_keys.h"
#include "sim/scenario/accounts/contract_keys.h"
#include "sim/scenario/recurring.h"

enum { MOST_LEVIES = 100, MOST_HOLIDAYS = 2000 };

typedef struct {
    const wy_yaml *node;
    wy_items share;
    int64_t lookback_months;
    wy_items actual_months;
    double minimum_kw;
    wy_items earlier_peaks_kw;
} ratchet_keys;

typedef struct {
    const wy_yaml *node;
    double per_month, per_day, per_year;
} sum_keys;

typedef struct {
    const wy_yaml *node;
    const char *name;
    wy_items rate, share, on;
} levy_keys;

struct wy_tariff_keys {
    const wy_yaml *node;
    const char *file, *name, *currency;
    wy_items energy;
    const wy_readings_keys *prices;
    wy_items demand;
    wy_tick demand_window;
    const ratchet_keys *ratchet;
    const sum_keys *fixed, *minimum;
    wy_items adjustments, taxes, holidays, coincident, contract;
    double escalation;
};

static const wy_section ratchet_section = {
    sizeof(ratchet_keys),
    (const wy_key[]){
        {WY_KEY(ratchet_keys, share, FRACTION),
         "The share of a peak that later months still pay for: one, or twelve by the month in which the peak fell.",
         WY_LIST_OF, .max = 1},
        {WY_KEY(ratchet_keys, lookback_months, INTEGER),
         "How many months a peak binds after its own. By default, the record's or 11.", .max = WY_MOST_LOOKBACK},
        {WY_KEY(ratchet_keys, actual_months, INTEGER),
         "The months whose own peak counts in full; the others count it at its share. By default, all.", WY_LIST_OF,
         .min = 1, .max = 12},
        {WY_KEY(ratchet_keys, minimum_kw, NUMBER), "The least billing demand, as a contract fixes it.", .unit = "kW",
         .max = 1e9},
        {WY_KEY(ratchet_keys, earlier_peaks_kw, NUMBER), "The peaks of the months just before the load, oldest first.",
         WY_LIST_OF, .unit = "kW", .max = 1e9},
        {0},
    },
    "share"};

static const wy_section sum_section = {sizeof(sum_keys),
                                       (const wy_key[]){
                                           {WY_KEY(sum_keys, per_month, NUMBER), "For each month.", WY_MONEY},
                                           {WY_KEY(sum_keys, per_day, NUMBER), "For each day.", WY_MONEY},
                                           {WY_KEY(sum_keys, per_year, NUMBER), "For each twelve months.", WY_MONEY},
                                           {0},
                                       },
                                       "per_month"};

static const wy_section adjustment_section = {
    sizeof(levy_keys),
    (const wy_key[]){
        {WY_KEY(levy_keys, name, TEXT), "What the statement calls it.", .fallback = "Adjustment"},
        {WY_KEY(levy_keys, rate, NUMBER), "For each kWh: one, or twelve from January.", WY_LIST_OF, WY_MONEY,
         .required = true},
        {0},
    },
    "rate"};

static const wy_section tax_section = {
    sizeof(levy_keys),
    (const wy_key[]){
        {WY_KEY(levy_keys, name, TEXT), "What the statement calls it.", .fallback = "Tax"},
        {WY_KEY(levy_keys, share, FRACTION), "One, or twelve from January. Below zero it is a discount.", WY_LIST_OF,
         .min = -1, .max = 1, .required = true},
        {WY_KEY(levy_keys, on, CHOICE), "The parts of the bill that it is a share of. By default, all but taxes.",
         WY_LIST_OF, .choices = (const char *const[]){"energy", "demand", "fixed", "coincident", "minimum", NULL}},
        {0},
    },
    "share"};

static const wy_key keys[] = {
    {WY_KEY(wy_tariff_keys, file, PATH),
     "A URDB record in JSON, or these keys in a file whose name ends with .yaml. The keys beside it override it."},
    {WY_KEY(wy_tariff_keys, name, TEXT), "What the bill calls the tariff."},
    {WY_KEY(wy_tariff_keys, currency, TEXT), "Three capital letters; by default, USD."},
    {WY_KEY(wy_tariff_keys, energy, SECTION), "Rates for a kWh. An hour takes the first that covers it.", WY_LIST_OF,
     .section = &wy_energy_section},
    {WY_KEY(wy_tariff_keys, prices, SECTION), "Prices by the hour, which add to any energy rate and may be negative.",
     .section = &wy_readings_section},
    {WY_KEY(wy_tariff_keys, demand, SECTION), "Charges on each month's peaks. Each is billed, also where they overlap.",
     WY_LIST_OF, .section = &wy_demand_section},
    {WY_KEY(wy_tariff_keys, demand_window, DURATION),
     "The time over which demand is averaged: whole minutes that divide an hour. By default, the record's or 15min.",
     .min = WY_MINUTE, .max = WY_HOUR},
    {WY_KEY(wy_tariff_keys, ratchet, SECTION), "How earlier peaks and a minimum raise the billing demand.",
     .section = &ratchet_section},
    {WY_KEY(wy_tariff_keys, coincident, SECTION), "Charges on the load in the hours in which the whole system peaks.",
     WY_LIST_OF, .section = &wy_coincident_section},
    {WY_KEY(wy_tariff_keys, contract, SECTION),
     "The contract, for a tariff in a file. A scenario's own takes its place.", WY_LIST_OF,
     .section = &wy_phase_section},
    {WY_KEY(wy_tariff_keys, escalation, FRACTION), "How much every rate and price rises after each twelve months.",
     .min = -0.5, .max = 0.5},
    {WY_KEY(wy_tariff_keys, fixed, SECTION), "Charges that do not depend on the load.", .section = &sum_section},
    {WY_KEY(wy_tariff_keys, minimum, SECTION), "The least bill, before taxes.", .section = &sum_section},
    {WY_KEY(wy_tariff_keys, adjustments, SECTION), "Riders on every kWh, such as for fuel.", WY_LIST_OF,
     .section = &adjustment_section},
    {WY_KEY(wy_tariff_keys, taxes, SECTION), "Shares of the bill.", WY_LIST_OF, .section = &tax_section},
    {WY_KEY(wy_tariff_keys, holidays, TEXT),
     "Days that are billed as Sundays: 2018-07-04, 07-04 for every year, or nerc for NERC's six holidays.", WY_LIST_OF},
    {0},
};

const wy_section wy_tariff_section = {sizeof(wy_tariff_keys), keys, "file"};

static bool read_months(wy_items stated, double *values, GError **error)
{
    if (stated.count != 1 && stated.count != WY_MONTHS)
        return wy_fail_at(error, stated.node, "%s has %zu values; give one, or twelve from January", stated.node->key,
                          stated.count);
    for (size_t i = 0; i < WY_MONTHS; i++)
        values[i] = wy_item(stated, double, i % stated.count);
    return true;
}

/* Without `share`, a record's own ratchet stays, so that earlier peaks or a minimum can join it. */
static bool read_ratchet(const ratchet_keys *stated, wy_ratchet *ratchet, GError **error)
{
    if (!stated)
        return true;
    if (stated->lookback_months != WY_UNSET)
        ratchet->lookback = (int)stated->lookback_months;
    else if (stated->share.node && !ratchet->lookback)
        ratchet->lookback = WY_USUAL_LOOKBACK;
    ratchet->actual_months = wy_months_set(stated->actual_months);
    ratchet->minimum_kw = fmax(stated->minimum_kw, 0);
    wy_items earlier = stated->earlier_peaks_kw;
    for (size_t i = 0; i < MIN(earlier.count, WY_MOST_LOOKBACK); i++)
        ratchet->earlier_kw[i] = wy_item(earlier, double, earlier.count - 1 - i);
    if (stated->share.node)
        return read_months(stated->share, ratchet->shares, error);
    if (!wy_months_any(ratchet->shares) && wy_yaml_count(stated->node) > !isnan(stated->minimum_kw))
        return wy_fail_at(error, stated->node, "the ratchet has no share, so no peak binds; add one, such as 0.8");
    return true;
}

static void read_sum(const sum_keys *stated, wy_recurring_sum *sum)
{
    if (stated)
        *sum = (wy_recurring_sum){isnan(stated->per_day) ? 0 : stated->per_day,
                                  isnan(stated->per_month) ? 0 : stated->per_month,
                                  isnan(stated->per_year) ? 0 : stated->per_year};
}

/* These join a record's own fuel adjustment. */
static bool read_levies(wy_items stated, GArray *levies, GError **error)
{
    if (stated.count > MOST_LEVIES)
        return wy_fail_at(error, stated.node, "%s has more than %d items; add some up", stated.node->key, MOST_LEVIES);
    for (size_t i = 0; i < stated.count; i++) {
        const levy_keys *own = wy_item(stated, const levy_keys *, i);
        wy_levy levy = {.kinds = own->on.node ? 0 : ~0U};
        for (size_t j = 0; j < own->on.count; j++)
            levy.kinds |= 1U << wy_item(own->on, int, j);
        if (!read_months(own->rate.node ? own->rate : own->share, levy.rates, error))
            return false;
        levy.name = g_strdup(own->name);
        g_array_append_val(levies, levy);
    }
    return true;
}

static bool read_holidays(wy_items stated, wy_tariff *tariff, GError **error)
{
    if (stated.count > MOST_HOLIDAYS)
        return wy_fail_at(error, stated.node, "there are more than %d holidays; write those that recur as 07-04",
                          MOST_HOLIDAYS);
    for (size_t i = 0; i < stated.count; i++) {
        const char *text = wy_item(stated, const char *, i);
        if (!g_ascii_strcasecmp(text, "nerc")) {
            tariff->has_nerc_holidays = true;
            continue;
        }
        bool recurs = g_regex_match_simple("^\\d\\d?-\\d\\d?$", text, 0, 0);
        g_autofree char *whole = g_strconcat(recurs ? "2000-" : "", text, NULL);
        wy_tick utc;
        if (!wy_timestamp_parse(whole, NULL, WY_DATES_UNSTATED, &utc, NULL) || utc % WY_DAY)
            return wy_fail_at(error, wy_yaml_at(stated.node, i),
                              "\"%s\" is no holiday; write 2018-07-04, 07-04 for every year, or nerc", text);
        wy_civil date = wy_civil_at(NULL, utc);
        wy_holiday holiday = {recurs ? 0 : date.year, date.month, date.day};
        g_array_append_val(tariff->holidays, holiday);
    }
    return true;
}

static bool read_terms(const wy_tariff_keys *stated, wy_tariff *tariff, GError **error)
{
    if (stated->name) {
        g_free(tariff->name);
        tariff->name = g_strdup(stated->name);
    }
    if (stated->currency && !g_regex_match_simple("^[A-Z]{3}\\z", stated->currency, 0, 0))
        return wy_fail_at(error, wy_keys_place(stated->node, "currency"),
                          "the currency is \"%s\"; write its three capital letters, such as USD or EUR",
                          stated->currency);
    if (stated->currency)
        g_strlcpy(tariff->currency, stated->currency, sizeof tariff->currency);
    if (stated->demand_window != WY_UNSET && (stated->demand_window % WY_MINUTE || WY_HOUR % stated->demand_window))
        return wy_fail_at(
            error, wy_keys_place(stated->node, "demand_window"),
            "a demand window of %s is not whole minutes that divide an hour; use 15min, 30min or the like",
            wy_duration_text(stated->demand_window).text);
    if (stated->demand_window != WY_UNSET)
        tariff->demand_window = stated->demand_window;
    tariff->escalation = isnan(stated->escalation) ? 0 : stated->escalation;
    read_sum(stated->fixed, &tariff->fixed);
    read_sum(stated->minimum, &tariff->minimum);
    return read_ratchet(stated->ratchet, &tariff->ratchet, error) &&
           read_levies(stated->adjustments, tariff->adjustments, error) &&
           read_levies(stated->taxes, tariff->taxes, error) && read_holidays(stated->holidays, tariff, error);
}

static bool read_prices(const wy_tariff_keys *stated, const wy_period *period, wy_tariff *tariff, wy_result *notes,
                        GError **error)
{
    if (!stated->prices)
        return true;
    tariff->prices = wy_readings_over(stated->prices, "tariff.prices", &wy_price, period, notes, error);
    if (!tariff->prices)
        return false;
    const wy_yaml *place = wy_keys_place(stated->node, "prices"), *unit = wy_yaml_get(place, "unit");
    const char *written = unit ? unit->text : tariff->prices->column;
    if (written && !wy_price_may_be_in(written, tariff->currency))
        return wy_fail_at(error, place, "the prices are \"%s\", and the tariff is in %s; set its currency to theirs",
                          written, tariff->currency);
    if (tariff->prices->column && wy_names_other_currency(tariff->prices->column, tariff->currency))
        wy_result_warn(notes,
                       "the prices in %s are \"%s\", but count as %s, unconverted; set the tariff's currency to theirs",
                       tariff->prices->path, tariff->prices->column, tariff->currency);
    return true;
}

static bool check_charges(const wy_tariff_keys *stated, wy_tariff *tariff, GError **error)
{
    int culprit;
    if (!wy_tariff_check_hours(tariff, &culprit, error))
        return wy_fail_under(error, culprit < 0 ? stated->energy.node : wy_yaml_at(stated->energy.node, culprit));
    for (size_t i = 0; i < stated->demand.count; i++)
        if (!wy_charge_has_demand_window(tariff, tariff->demand->pdata[i]))
            return wy_fail_at(error, wy_yaml_at(stated->demand.node, i),
                              "no demand window of %s starts in the hours of this charge, so it would never be billed; "
                              "widen its hours, or shorten demand_window",
                              wy_duration_text(wy_tariff_window(tariff)).text);
    for (size_t i = 0; i < stated->demand.count && !tariff->contract.count; i++)
        if (((const wy_charge *)tariff->demand->pdata[i])->contract_tiers->len)
            return wy_fail_at(error, wy_yaml_at(stated->demand.node, i),
                              "this charge bills a share of the contract, and there is none; state grid.contract, or "
                              "for `wattyear bill` --contract KW");
    if (stated->ratchet && !tariff->demand->len && !wy_tariff_has_kw_tiers(tariff))
        wy_tariff_note(tariff, "its ratchet binds nothing, as it has no demand charge");
    if (stated->energy.node || stated->prices || stated->adjustments.node)
        wy_warn_of_high_rates(tariff);
    if ((stated->file && !stated->energy.node) || tariff->energy->len || stated->prices)
        return true;
    if (!tariff->demand->len && !stated->fixed && !tariff->coincident->len)
        return wy_fail_at(error, stated->node, "the tariff has no charge; add one, such as energy: 0.10");
    wy_tariff_note(tariff, "it has no rate for energy; if that is meant, write energy: 0");
    return true;
}

wy_tariff *wy_tariff_from_keys(const wy_tariff_keys *stated, const wy_period *period, const wy_contract *contract,
                               wy_result *notes, GError **error)
{
    g_autofree char *sha256 = NULL;
    g_autoptr(wy_tariff) tariff = stated->file ? wy_urdb_read(stated->file, &sha256, error) : wy_tariff_new("Contract");
    if (!tariff)
        return NULL;
    if (stated->file)
        wy_result_add_source(notes, (wy_source){"tariff", stated->file, sha256, "user"});
    if (!wy_contract_from_keys(stated->contract, period->zone, &tariff->contract, error))
        return NULL;
    if (contract && contract->count)
        tariff->contract = *contract;
    if (!wy_charges_from_keys(stated->energy, "Energy", tariff->energy, error) ||
        !wy_charges_from_keys(stated->demand, "Demand", tariff->demand, error) || !read_terms(stated, tariff, error) ||
        !read_prices(stated, period, tariff, notes, error) ||
        !wy_coincident_from_keys(stated->coincident, period, tariff, notes, error) ||
        !check_charges(stated, tariff, error))
        return NULL;
    return g_steal_pointer(&tariff);
}
