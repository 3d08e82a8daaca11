#include "sim/scenario/accounts/charges.h"

#include <math.h>
#include <string.h>

#include "sim/scenario/recurring.h"

enum { MOST_WINDOWS = 100, DEAREST_USUAL_KWH = 3 };

typedef struct {
    const wy_yaml *node;
    double rate, up_to, up_to_kwh_per_kw;
} tier_keys;

typedef struct {
    const wy_yaml *node;
    wy_items tiers;
    double at_most;
} minimum_keys;

/* An item of `also` has only the hours. */
typedef struct {
    const wy_yaml *node;
    const char *name;
    double rate;
    wy_items tiers, months, days;
    const char *from, *to;
    wy_items also;
    bool ratcheted;
    double contract_share;
    const minimum_keys *contract_minimum;
} charge_keys;

/* clang-format off */
#define HOUR_KEYS \
    WY_MONTHS_KEY(charge_keys), \
    WY_DAYS_KEY(charge_keys), \
    {WY_KEY(charge_keys, from, TEXT), "Only from this local time of day."}, \
    {WY_KEY(charge_keys, to, TEXT), "Only until this one. If it is not after `from`, each day's early and late hours."}

#define CHARGE_KEYS(rate_help, tier_section) \
    {WY_KEY(charge_keys, name, TEXT), "What the statement calls it."}, \
    {WY_KEY(charge_keys, rate, NUMBER), rate_help, WY_MONEY, .alternative = 1}, \
    {WY_KEY(charge_keys, tiers, SECTION), "Rates by quantity, from the first upwards. The last has no bound.", \
     WY_LIST_OF, .section = (tier_section), .alternative = 1}, \
    HOUR_KEYS, \
    {WY_KEY(charge_keys, also, SECTION), "More hours of the charge, in its months and days unless stated.", WY_LIST_OF, .section = &hours_section}
/* clang-format on */

#define BOUND .min = 1e-9, .max = 1e15

static const wy_section hours_section = {sizeof(charge_keys), (const wy_key[]){HOUR_KEYS, {0}}};

static const wy_section energy_tier_section = {
    sizeof(tier_keys),
    (const wy_key[]){
        {WY_KEY(tier_keys, rate, NUMBER), "For each kWh in the tier.", WY_MONEY, .required = true},
        {WY_KEY(tier_keys, up_to, NUMBER), "The month's energy at which the tier ends.", .unit = "kWh", BOUND},
        {WY_KEY(tier_keys, up_to_kwh_per_kw, NUMBER), "The same for each kW of billing demand. The lower bound holds.",
         .unit = "kWh/kW", BOUND},
        {0},
    },
    "rate"};

static const wy_section demand_tier_section = {
    sizeof(tier_keys),
    (const wy_key[]){
        {WY_KEY(tier_keys, rate, NUMBER), "For each kW in the tier, a month.", WY_MONEY, .required = true},
        {WY_KEY(tier_keys, up_to, NUMBER), "The demand at which the tier ends.", .unit = "kW", BOUND},
        {0},
    },
    "rate"};

static const wy_section share_tier_section = {
    sizeof(tier_keys),
    (const wy_key[]){
        {"share", offsetof(tier_keys, rate), WY_KEY_FRACTION, "Of the contract's kW in the tier.", .max = 1,
         .required = true},
        {WY_KEY(tier_keys, up_to, NUMBER), "The contract at which the tier ends.", .unit = "kW", BOUND},
        {0},
    },
    "share"};

static const wy_section minimum_section = {
    sizeof(minimum_keys),
    (const wy_key[]){
        {WY_KEY(minimum_keys, tiers, SECTION), "From the contract's first kW upwards. The last has no bound.",
         WY_LIST_OF, .section = &share_tier_section, .required = true},
        {WY_KEY(minimum_keys, at_most, FRACTION), "The share of the whole contract that their sum never passes.",
         .max = 1, .fallback = "1"},
        {0},
    }};

const wy_section wy_energy_section = {
    sizeof(charge_keys), (const wy_key[]){CHARGE_KEYS("For each kWh.", &energy_tier_section), {0}}, "rate"};

const wy_section wy_demand_section = {
    sizeof(charge_keys),
    (const wy_key[]){
        CHARGE_KEYS("For each kW of the month's peak in its hours.", &demand_tier_section),
        {WY_KEY(charge_keys, ratcheted, FLAG),
         "Whether the ratchet binds it. By default it binds the charges that cover whole days or, if there are none, "
         "all."},
        {WY_KEY(charge_keys, contract_share, FRACTION), "It bills at least this share of the month's contract.",
         .max = 1, .alternative = 2},
        {WY_KEY(charge_keys, contract_minimum, SECTION), "The same, with a share that depends on the contract's size.",
         .section = &minimum_section, .alternative = 2},
        {0},
    },
    "rate"};

static bool read_tiers(const wy_yaml *place, double rate, wy_items stated, GArray *tiers, GError **error)
{
    size_t count = stated.count;
    if (!isnan(rate))
        return g_array_append_vals(tiers, &WY_TIER(rate), 1);
    if (!count || count > WY_MOST_TIERS)
        return wy_fail_at(error, place, "a charge needs a rate, or from 1 to %d tiers", WY_MOST_TIERS);
    for (size_t i = 0; i < count; i++) {
        const tier_keys *own = wy_item(stated, const tier_keys *, i);
        wy_tier tier = WY_TIER(own->rate);
        tier.up_to = own->up_to > 0 ? own->up_to : INFINITY;
        tier.kwh_per_kw = own->up_to_kwh_per_kw > 0 ? own->up_to_kwh_per_kw : INFINITY;
        if (i + 1 == count && isfinite(MIN(tier.up_to, tier.kwh_per_kw)))
            return wy_fail_at(error, own->node, "the last tier has a bound, so what lies beyond has no rate; add one");
        g_array_append_val(tiers, tier);
    }
    guint empty = wy_tiers_first_empty(tiers);
    if (empty)
        return wy_fail_at(error, wy_yaml_at(stated.node, empty - 1),
                          "tier %u ends no later than one before it; count each bound from zero, and leave only the "
                          "last without one",
                          empty);
    return true;
}

static bool read_minimum(const charge_keys *stated, wy_charge *charge, GError **error)
{
    const minimum_keys *minimum = stated->contract_minimum;
    if (minimum)
        charge->contract_most = minimum->at_most;
    return !(minimum || wy_yaml_get(stated->node, "contract_share")) ||
           read_tiers(stated->node, stated->contract_share, minimum ? minimum->tiers : (wy_items){0},
                      charge->contract_tiers, error);
}

static bool read_hours(const charge_keys *stated, GArray *all, GError **error)
{
    if (stated->also.count > MOST_WINDOWS)
        return wy_fail_at(error, stated->also.node, "also has more than %d items; join those that touch", MOST_WINDOWS);
    for (size_t i = 0; i <= stated->also.count; i++) {
        const charge_keys *own = i ? wy_item(stated->also, const charge_keys *, i - 1) : stated;
        wy_hours_set hours;
        /* An item of `also` keeps the charge's months and days, unless it has its own. */
        if (!wy_hours_set_read(own->node, own->months.node ? own->months : stated->months,
                               own->days.node ? own->days : stated->days, &hours, error))
            return false;
        hours.from %= WY_DAY;
        g_array_append_val(all, hours);
    }
    return true;
}

bool wy_charges_from_keys(wy_items stated, const char *kind, GPtrArray *charges, GError **error)
{
    if (!stated.node)
        return true;
    if (stated.count > WY_MOST_CHARGES)
        return wy_fail_at(error, stated.node, "there are more than %d charges; give rates by the hour as prices",
                          WY_MOST_CHARGES);
    g_ptr_array_set_size(charges, 0);
    for (size_t i = 0; i < stated.count; i++) {
        const charge_keys *own = wy_item(stated, const charge_keys *, i);
        g_autofree char *numbered = g_strdup_printf("%s, period %zu", kind, i + 1);
        wy_charge *charge = wy_charge_add(charges, own->name ? own->name : stated.count > 1 ? numbered : kind);
        if (wy_yaml_get(own->node, "ratcheted"))
            charge->ratcheting = own->ratcheted ? WY_RATCHETED : WY_NOT_RATCHETED;
        if (!read_tiers(own->node, own->rate, own->tiers, charge->tiers, error) || !read_minimum(own, charge, error) ||
            !read_hours(own, charge->hours, error))
            return false;
    }
    return true;
}

void wy_warn_of_high_rates(wy_tariff *tariff)
{
    double dearest = 0;
    for (guint i = 0; i < tariff->energy->len; i++) {
        const GArray *tiers = ((const wy_charge *)tariff->energy->pdata[i])->tiers;
        for (guint j = 0; j < tiers->len; j++)
            dearest = MAX(dearest, g_array_index(tiers, wy_tier, j).rate);
    }
    for (guint i = 0; i < tariff->adjustments->len; i++)
        for (int month = 0; month < WY_MONTHS; month++)
            dearest = MAX(dearest, g_array_index(tariff->adjustments, wy_levy, i).rates[month]);
    /* A market's single hours may well be dearer. */
    double mean_price = 0;
    for (size_t i = 0; tariff->prices && i < tariff->prices->count; i++)
        mean_price += tariff->prices->values[i] / (double)tariff->prices->count;
    dearest = MAX(dearest, mean_price);
    /* In other currencies, such a number may be an ordinary price. */
    if (dearest > DEAREST_USUAL_KWH && strstr("USD EUR GBP CHF CAD AUD NZD SGD", tariff->currency))
        wy_tariff_note(tariff, "energy costs %g %s a kWh; divide a rate in cents by 100, and one for a MWh by 1,000",
                       dearest, tariff->currency);
}
