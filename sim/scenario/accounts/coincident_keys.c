#include "sim/scenario/accounts/coincident_keys.h"

#include "facility/accounts/tariff/coincident.h"
#include "readers/series/period.h"
#include "sim/scenario/accounts/charges.h"
#include "sim/scenario/recurring.h"

enum { MOST_CHARGES = 16, MOST_PEAKS = 100 };

typedef struct {
    const wy_yaml *node;
    const char *name;
    double rate;
    const wy_readings_keys *system_load;
    wy_items months;
    const char *peaks;
    wy_tick interval;
} coincident_keys;

const wy_section wy_coincident_section = {
    sizeof(coincident_keys),
    (const wy_key[]){
        {WY_KEY(coincident_keys, name, TEXT), "What the statement calls it.", .fallback = "Coincident peaks"},
        {WY_KEY(coincident_keys, rate, NUMBER),
         "In every month, for each kW of the site's mean load in that year's peaks of the system.", WY_MONEY,
         .required = true},
        {WY_KEY(coincident_keys, system_load, SECTION), "The load of the whole system, in which the peaks are sought.",
         .section = &wy_readings_section, .required = true},
        WY_MONTHS_KEY(coincident_keys),
        {WY_KEY(coincident_keys, peaks, TEXT),
         "`monthly` for the peak of each month, or a number for the peaks of that many working days, the highest.",
         .fallback = "monthly"},
        {WY_KEY(coincident_keys, interval, DURATION), "The length of a peak: whole minutes that divide an hour.",
         .min = WY_MINUTE, .max = WY_HOUR, .fallback = "1h"},
        {0},
    }};

static bool read_rule(const coincident_keys *stated, wy_peak_rule *rule, GError **error)
{
    gint64 days = 0;
    if (!g_str_equal(stated->peaks, "monthly") &&
        !g_ascii_string_to_signed(stated->peaks, 10, 1, MOST_PEAKS, &days, NULL))
        return wy_fail_at(error, wy_keys_place(stated->node, "peaks"),
                          "peaks is \"%s\"; write monthly, or a number of working days from 1 to %d", stated->peaks,
                          MOST_PEAKS);
    if (stated->interval % WY_MINUTE || WY_HOUR % stated->interval)
        return wy_fail_at(error, wy_keys_place(stated->node, "interval"),
                          "an interval of %s is not whole minutes that divide an hour; use 15min or 1h",
                          wy_duration_text(stated->interval).text);
    *rule = (wy_peak_rule){wy_months_set(stated->months), (int)days};
    return true;
}

/* A file that lacks the whole season may still cover the period's part of it, to which `season` is then cut. */
static wy_readings *read_system(const coincident_keys *stated, const char *name, const wy_period *period,
                                wy_period *season, wy_tariff *tariff, wy_result *notes, GError **error)
{
    wy_readings *system = wy_readings_over(stated->system_load, name, &wy_power, season, notes, NULL);
    if (system)
        return system;
    wy_tick end_utc = MIN(season->start_utc + season->length, period->start_utc + period->length);
    season->start_utc = MAX(season->start_utc, period->start_utc);
    season->length = end_utc - season->start_utc;
    wy_tariff_note(tariff,
                   "the system's load lacks some of the months of %s, so its peaks are sought within the period",
                   stated->name);
    return wy_readings_over(stated->system_load, name, &wy_power, season, notes, error);
}

static bool read_charge(const coincident_keys *stated, const char *name, const wy_period *period, wy_tariff *tariff,
                        wy_result *notes, GError **error)
{
    wy_peak_rule rule;
    if (!read_rule(stated, &rule, error))
        return false;
    wy_coincident *charge = wy_coincident_add(tariff, stated->name, stated->rate, stated->interval);
    wy_period season = wy_peak_season(period, rule.months);
    g_autoptr(wy_readings) system =
        season.length ? read_system(stated, name, period, &season, tariff, notes, error) : NULL;
    if (season.length && !system)
        return false;
    if (system && system->axis.step > stated->interval)
        return wy_fail_at(error, wy_keys_place(stated->node, "system_load"),
                          "the system's load has steps of %s, which cannot show a peak of %s; give a finer file",
                          wy_duration_text(system->axis.step).text, wy_duration_text(stated->interval).text);
    size_t outside = system ? wy_coincident_find(charge, rule, tariff, system, &season, period) : 0;
    if (!charge->peaks->len)
        wy_tariff_note(tariff, "none of the peaks of %s lies within the period, so it is billed on the mean load",
                       stated->name);
    else if (outside)
        wy_tariff_note(tariff, "%zu of the %zu peaks of %s lie outside the period, so it is billed on the others",
                       outside, outside + charge->peaks->len, stated->name);
    wy_result_mention(notes, "coincident peaks are billed in their own year; utilities bill them a year late");
    return true;
}

bool wy_coincident_from_keys(wy_items stated, const wy_period *period, wy_tariff *tariff, wy_result *notes,
                             GError **error)
{
    if (stated.count > MOST_CHARGES)
        return wy_fail_at(error, stated.node, "there are more than %d coincident charges; add some up", MOST_CHARGES);
    for (size_t i = 0; i < stated.count; i++) {
        g_autofree char *name = g_strdup_printf("tariff.coincident.%zu.system_load", i);
        if (!read_charge(wy_item(stated, const coincident_keys *, i), name, period, tariff, notes, error))
            return false;
    }
    return true;
}
