#include "facility/accounts/tariff/urdb_charges.h"

#include <math.h>
#include <string.h>

#define KW_PER_HP 0.745699872

enum { HOURS = 24, MOST_PERIODS = WY_MOST_CHARGES / 4 };

/* The fields of one kind of charge. Only flat demand has no schedule by the hour, and only energy no unit. */
typedef struct {
    const char *name, *periods, *weekdays, *weekends, *months, *unit;
} structure;

static const structure energy = {"Energy", "energyratestructure", "energyweekdayschedule", "energyweekendschedule"};
static const structure flat = {"Demand", "flatdemandstructure", .months = "flatdemandmonths", .unit = "flatdemandunit"};
static const structure timed = {"Time-of-use demand", "demandratestructure", "demandweekdayschedule",
                                "demandweekendschedule", .unit = "demandrateunit"};
static const structure coincident = {"Coincident demand", "coincidentratestructure", "coincidentschedule",
                                     "coincidentschedule", .unit = "coincidentrateunit"};

bool wy_urdb_number(const json_t *value, const char *field, double *number, GError **error)
{
    const char *text = json_string_value(value);
    if (!value || json_is_null(value) || (text && !*text))
        return true;
    char *rest = "";
    *number = json_is_number(value) ? json_number_value(value) : text ? g_ascii_strtod(text, &rest) : NAN;
    if (*rest || isnan(*number))
        return wy_fail(error, "%s holds something other than a number; correct it from the rate sheet", field);
    return fabs(*number) < 1e40 || wy_fail(error, "%s holds %g; correct it from the rate sheet", field, *number);
}

const json_t *wy_urdb_field(const json_t *record, const char *field)
{
    const json_t *value = field ? json_object_get(record, field) : NULL;
    return json_is_null(value) || (json_is_array(value) && !json_array_size(value)) ? NULL : value;
}

static bool read_tier(const structure *of, const json_t *stated, bool is_last, wy_tier *tier, bool *is_per_kw,
                      GError **error)
{
    double rate = 0, adjustment = 0, max = INFINITY;
    if (!json_is_object(stated))
        return wy_fail(error, "a tier is not an object such as {\"rate\": 0.1}; download the record again");
    if (!wy_urdb_number(json_object_get(stated, "rate"), "rate", &rate, error) ||
        !wy_urdb_number(json_object_get(stated, "adj"), "adj", &adjustment, error) ||
        !wy_urdb_number(json_object_get(stated, "max"), "max", &max, error))
        return false;
    *tier = WY_TIER(rate + adjustment);
    const char *unit = of == &energy ? json_string_value(json_object_get(stated, "unit")) : NULL;
    *is_per_kw = unit && !g_ascii_strcasecmp(unit, "kWh/kW");
    bool is_daily = unit && !g_ascii_strcasecmp(unit, "kWh daily");
    if (is_last && max == 0)
        max = INFINITY;
    if (unit && !*is_per_kw && !is_daily && g_ascii_strcasecmp(unit, "kWh") && isfinite(max))
        return wy_fail(error, "tiers in \"%.40s\" are not modeled; type the tariff in the YAML form", unit);
    *(*is_per_kw ? &tier->kwh_per_kw : is_daily ? &tier->kwh_a_day : &tier->up_to) = max;
    return true;
}

/* A tier in kWh/kW that tiers in kWh follow is no tier itself, but bounds them. That reading needs a rate of zero or a
 * bound in kWh: a bare last tier after it is simply the rest, whose unit many records leave at its default. */
static bool read_tiers(const structure *of, const json_t *period, wy_tariff *tariff, GArray *tiers, GError **error)
{
    size_t count = json_array_size(period);
    if (!count || count > WY_MOST_TIERS)
        return wy_fail(error, "it is not a list of 1 to %d tiers; download the record again", WY_MOST_TIERS);
    wy_tier all[WY_MOST_TIERS];
    bool is_per_kw[WY_MOST_TIERS];
    for (size_t i = 0; i < count; i++)
        if (!read_tier(of, json_array_get(period, i), i + 1 == count, &all[i], &is_per_kw[i], error))
            return false;

    double block = INFINITY;
    for (size_t i = 0; i < count; i++) {
        bool is_block =
            is_per_kw[i] && i + 1 < count && !is_per_kw[i + 1] && (all[i].rate == 0 || isfinite(all[i + 1].up_to));
        if (is_per_kw[i] && i && (is_block || !is_per_kw[0]))
            wy_tariff_note(tariff, "its energy tiers mix kWh and kWh/kW, and each is read as starting where the one "
                                   "before it ends; check that against the rate sheet");
        if (is_per_kw[i])
            block = is_block ? all[i].kwh_per_kw : INFINITY;
        else
            all[i].kwh_per_kw = block;
        if (is_block)
            continue;
        g_array_append_val(tiers, all[i]);
        block = isfinite(all[i].up_to) ? block : INFINITY;
    }
    if (wy_tiers_first_empty(tiers))
        return wy_fail(error,
                       "the tiers are malformed, as their bounds do not rise; correct each \"max\" from the rate "
                       "sheet");
    const wy_tier *last = &all[count - 1];
    if (MIN(last->up_to, MIN(last->kwh_a_day, last->kwh_per_kw)) < 1e12)
        wy_tariff_note(tariff, "the last tier of %s has an end, and its rate is also used beyond it", of->periods);
    return true;
}

static bool read_index(const json_t *value, const structure *of, const char *field, size_t periods, size_t *index,
                       GError **error)
{
    double number = -1;
    if (!wy_urdb_number(value, field, &number, error))
        return false;
    if (number < 0 || number >= (double)periods || number != floor(number))
        return wy_fail(error, "%s names a period that %s does not have (they count from 0 to %zu); correct one of them",
                       field, of->periods, periods - 1);
    *index = (size_t)number;
    return true;
}

static bool read_day(const json_t *record, const structure *of, const char *field, int month, size_t periods,
                     size_t *day, GError **error)
{
    const json_t *months = wy_urdb_field(record, field), *hours = json_array_get(months, (size_t)month);
    if (!months && periods == 1)
        return true;
    if (json_array_size(months) != WY_MONTHS || (!of->months && json_array_size(hours) != HOURS))
        return wy_fail(error, "%s is not a list of 12 months%s, which %s needs; download the record with detail=full",
                       field, of->months ? "" : " of 24 hours", of->periods);
    for (size_t hour = 0; hour < HOURS; hour++)
        if (!read_index(of->months ? hours : json_array_get(hours, hour), of, field, periods, &day[hour], error))
            return false;
    return true;
}

static void add_day(wy_charge **charges, const size_t *day, int month, unsigned days)
{
    for (int from = 0, to = 1; to <= HOURS; to++)
        if (to == HOURS || day[to] != day[from]) {
            wy_hours_set hours = {2U << month, days, from * WY_HOUR, to * WY_HOUR};
            g_array_append_val(charges[day[from]]->hours, hours);
            from = to;
        }
}

static bool read_schedule(const json_t *record, const structure *of, wy_charge **charges, size_t periods,
                          GError **error)
{
    for (int month = 0; month < WY_MONTHS; month++) {
        size_t weekday[HOURS] = {0}, weekend[HOURS] = {0};
        if (!read_day(record, of, of->months ? of->months : of->weekdays, month, periods, weekday, error) ||
            !read_day(record, of, of->months ? of->months : of->weekends, month, periods, weekend, error))
            return false;
        bool is_same = !memcmp(weekday, weekend, sizeof weekday);
        add_day(charges, weekday, month, is_same ? WY_ALL_DAYS : WY_WEEKDAYS);
        if (!is_same)
            add_day(charges, weekend, month, WY_WEEKENDS);
    }
    return true;
}

static bool convert_demand(const json_t *record, const structure *of, wy_tariff *tariff, wy_charge *charge,
                           GError **error)
{
    const char *unit = json_string_value(wy_urdb_field(record, of->unit));
    const char *measure = json_string_value(wy_urdb_field(record, "demandunits"));
    unit = unit ? unit : measure ? measure : "kW";
    if (!g_regex_match_simple("^(kW|kVA|hp)( daily)?$", unit, G_REGEX_CASELESS, 0))
        return wy_fail(error, "%s is \"%.40s\", which is not modeled; type the tariff in the YAML form", of->unit,
                       unit);
    charge->is_daily = strcasestr(unit, "daily");
    if (strcasestr(unit, "kVA"))
        wy_tariff_note(tariff, "demand is priced in kVA, and is billed at a power factor of 1, which understates it");
    for (guint i = 0; strcasestr(unit, "hp") && i < charge->tiers->len; i++) {
        g_array_index(charge->tiers, wy_tier, i).rate /= KW_PER_HP;
        g_array_index(charge->tiers, wy_tier, i).up_to *= KW_PER_HP;
        wy_tariff_note(tariff, "demand is priced in hp, and is billed at 0.746 kW of metered demand for each");
    }
    if (of == &coincident) {
        charge->ratcheting = WY_NOT_RATCHETED;
        wy_tariff_note(tariff, "coincident demand depends on when the utility peaks, and is billed at the site's own "
                               "peak in the scheduled hours, which may overstate it");
    }
    return true;
}

static bool read_structure(const json_t *record, const structure *of, wy_tariff *tariff, GError **error)
{
    const json_t *periods = wy_urdb_field(record, of->periods);
    size_t count = json_array_size(periods);
    if (!periods)
        return true;
    if (!count || count > MOST_PERIODS)
        return wy_fail(error, "%s is not a list of 1 to %d periods; download the record again", of->periods,
                       MOST_PERIODS);
    GPtrArray *list = of->unit ? tariff->demand : tariff->energy;
    wy_charge *charges[MOST_PERIODS];
    for (size_t i = 0; i < count; i++) {
        /* OpenEI's pages count periods from 1. */
        g_autofree char *name = count > 1 ? g_strdup_printf("%s, period %zu", of->name, i + 1) : g_strdup(of->name);
        charges[i] = wy_charge_add(list, name);
    }
    if (!read_schedule(record, of, charges, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!charges[i]->hours->len)
            g_ptr_array_remove(list, charges[i]);
        else if (!read_tiers(of, json_array_get(periods, i), tariff, charges[i]->tiers, error))
            return wy_fail_within(error, "%s, period %zu: ", of->periods, i + 1);
        else if (of->unit && wy_charge_has_rate(charges[i]) && !convert_demand(record, of, tariff, charges[i], error))
            return false;
    }
    return true;
}

bool wy_urdb_charges(const json_t *record, wy_tariff *tariff, GError **error)
{
    return read_structure(record, &energy, tariff, error) && read_structure(record, &flat, tariff, error) &&
           read_structure(record, &timed, tariff, error) && read_structure(record, &coincident, tariff, error);
}
