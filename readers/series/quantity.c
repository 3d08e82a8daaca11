#include "readers/series/quantity.h"

#include <string.h>

#define WORD(letters) "(?<![a-z/])(" letters ")(?![a-z/])"
#define PER "[ _]*(/|per)[ _]*"
#define MASS(letters, energy) "(?<![a-z])(" letters ")[ _-]*(co[2\u2082][ _-]*(eq?)?)?" PER energy
#define KG_PER_LB 0.45359237

/* Nothing that is billed is read in milliwatts, so mw is taken for MW. */
static const wy_unit powers[] = {
    {"kW", WORD("kw|kilowatts?(?!.hour)"), 1},
    {"kWh", WORD("kwh|kilowatt.?hours?"), 1, true},
    {"MW", WORD("(?-i:MW|mw)|megawatts?(?!.hour)"), 1e3},
    {"MWh", WORD("(?-i:MWh|MWH|mwh)|megawatt.?hours?"), 1e3, true},
    {"GW", WORD("(?-i:GW)"), 1e6},
    {"GWh", WORD("gwh"), 1e6, true},
    {"W", WORD("(?-i:W)|w(?! [a-z])|watts"), 1e-3},
    {"Wh", WORD("wh|watt.?hours?"), 1e-3, true},
    {0},
};

static const wy_unit prices[] = {
    {"cents/kWh", "(?<![a-z])((usd?|euro?|aud?|cad?|nzd?)?(c|ct|cents?|\u00A2)|p|pence|[o\u00F6\u00F8]re)" PER "kwh",
     0.01},
    {"mills/kWh", "(?<![a-z])mills?" PER "kwh", 1e-3},
    {"/kWh", "(/|per|[$]|usd|eur|gbp)[ _]*kwh", 1},
    {"/MWh", "(/|per|[$]|usd|eur|gbp)[ _]*mwh", 1e-3},
    {0},
};

static const wy_unit factors[] = {
    {"kg/MWh", MASS("kg", "mwh"), 1},
    {"g/kWh", MASS("g", "kwh"), 1},
    {"lb/MWh", MASS("lbs?", "mwh"), KG_PER_LB},
    {"kg/kWh", MASS("kg", "kwh"), 1e3},
    {"t/MWh", MASS("(?<!short[ _-])t|tonnes?", "mwh"), 1e3},
    {0},
};

const wy_quantity wy_power = {"power or energy", powers, &powers[0],
                              "^(usage|consumption|import|(total.?|integrated.?)?(demand|load)|quantity)$"};
const wy_quantity wy_price = {"price", prices, NULL, "price$|^total_lmp|^lb?mp$|^rrp$"};
const wy_quantity wy_emission_factor = {"emission factor", factors};

const wy_unit *wy_unit_within(const wy_quantity *quantity, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const wy_unit *unit = quantity->units; unit->name; unit++)
        if (g_regex_match_simple(unit->pattern, valid, G_REGEX_CASELESS, 0))
            return unit;
    return NULL;
}

bool wy_price_may_be_in(const char *text, const char *currency)
{
    static const struct {
        const char *sign, *currencies;
    } signs[] = {{"\u20AC|eur(o?|o?c|o?ct|o?cents?)", "EUR"},
                 {"\u00A3|gbp|p|pence", "GBP"},
                 {"us(d|c|d?cents?|[$])", "USD"},
                 {"kr|[o\u00F6\u00F8]re", "SEK NOK DKK ISK"},
                 {"[$]", "USD CAD AUD NZD SGD HKD TWD MXN BRL CLP COP ARS"}};
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)[ _]*(/|per)?[ _]*[km]wh", signs[i].sign);
        if (g_regex_match_simple(pattern, valid, G_REGEX_CASELESS, 0))
            return strstr(signs[i].currencies, currency) != NULL;
    }
    g_autofree char *other = g_strdup_printf("(?<![A-Za-z])(?!%s)[A-Z]{3}[ _]*(/|per)[ _]*[kM]Wh", currency);
    return !g_regex_match_simple(other, valid, 0, 0);
}

bool wy_names_other_currency(const char *heading, const char *currency)
{
    g_autofree char *valid = g_utf8_make_valid(heading, -1);
    g_autofree char *other = g_strdup_printf(
        "((?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z]{3})))(?!%s)(usd|eur|gbp|cad|aud|nzd|sgd|chf|sek|nok|dkk|pln|czk|huf|ron|"
        "bgn|uah|jpy|cny|krw|inr|brl|mxn|zar)(?![a-z])%s%s",
        currency, g_str_equal(currency, "EUR") ? "" : "|\u20AC", g_str_equal(currency, "GBP") ? "" : "|\u00A3");
    return g_regex_match_simple(other, valid, G_REGEX_CASELESS, 0) || !wy_price_may_be_in(valid, currency);
}

const wy_unit *wy_unit_parse(const wy_quantity *quantity, const char *text, GError **error)
{
    const wy_unit *unit = wy_unit_within(quantity, text);
    if (unit)
        return unit;
    g_autofree char *list = wy_unit_list(quantity);
    return wy_fail(error, "\"%s\" is no unit of %s; choose from %s", text, quantity->name, list);
}

char *wy_unit_list(const wy_quantity *quantity)
{
    GString *list = g_string_new(NULL);
    for (const wy_unit *unit = quantity->units; unit->name; unit++)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", unit->name);
    return g_string_free(list, FALSE);
}
