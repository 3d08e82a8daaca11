#include "sim/scenario/budget/signal_keys.h"

#include "core/keys/idle.h"
#include "facility/accounts/tariff/week.h"

const wy_section wy_signal_section = {
    sizeof(wy_readings_keys),
    (const wy_key[]){{WY_OWN_FILE_KEY(wy_readings_keys, source.file),
                      "A timed series of any quantity; or the tariff's price of energy, or the grid's emission factor.",
                      .choices = (const char *const[]){"prices", "emissions", NULL}, .required = true},
                     {WY_INCLUDE_FILE_KEYS(wy_readings_keys, source, "column", "time", "timezone", "date_order",
                                           "stamps", "fill", "other_year")},
                     {0}},
    "file"};

/* A signal of those readings, if there are any, on steps that are no longer than `grain`, which divides an hour. */
static wy_signal *signal_of(const wy_period *period, const wy_readings *readings, wy_tick grain, GError **error)
{
    wy_tick first = -(wy_civil_at(period->zone, period->start_utc).time_of_day % WY_HOUR), shift = 0;
    if (readings) {
        shift = period->start_utc - readings->axis.start_utc;
        grain = wy_common_divisor(wy_common_divisor(grain, readings->axis.step), ABS(shift + first));
    }
    wy_signal *signal = wy_signal_new(first, grain % WY_MINUTE ? WY_MINUTE : grain, period->length, error);
    for (size_t i = 0; signal && readings && i < signal->count; i++)
        signal->values[i] = readings->values[(MAX(first + (wy_tick)i * signal->step, 0) + shift) / readings->axis.step];
    return signal;
}

/* The market price, the first tier of the hour's energy rate, and the adjustments. */
static wy_signal *price_signal(const wy_period *period, const wy_tariff *tariff, GError **error)
{
    wy_week week = wy_week_of(tariff);
    wy_signal *signal = signal_of(period, tariff->prices, week.grain, error);
    g_autofree int *marks = g_new0(int, WY_MONTHS *week.cells);
    for (int month = 0; month < WY_MONTHS; month++)
        for (guint i = 0; i < tariff->energy->len; i++)
            wy_week_mark(week, tariff->energy->pdata[i], month + 1, (int)i + 1, marks + month * week.cells);
    for (size_t i = 0; signal && i < signal->count; i++) {
        wy_civil now = wy_civil_at(period->zone, period->start_utc + signal->first + (wy_tick)i * signal->step);
        wy_tick in_week = wy_tariff_weekday(tariff, now) * WY_DAY + now.time_of_day;
        int mark = marks[(now.month - 1) * week.cells + in_week / week.grain];
        if (mark)
            signal->values[i] +=
                g_array_index(((const wy_charge *)tariff->energy->pdata[mark - 1])->tiers, wy_tier, 0).rate;
        for (guint j = 0; j < tariff->adjustments->len; j++)
            signal->values[i] += g_array_index(tariff->adjustments, wy_levy, j).rates[now.month - 1];
    }
    return signal;
}

/* The file may be in any unit that we know, or in none, and its values are taken as they stand. */
static wy_signal *file_signal(const wy_site *site, const wy_readings_keys *stated, const char *name, GError **error)
{
    g_autoptr(GArray) units = g_array_new(TRUE, TRUE, sizeof(wy_unit));
    for (const wy_quantity *const *known = (const wy_quantity *[]){&wy_price, &wy_emission_factor, &wy_power, NULL};
         *known; known++)
        for (const wy_unit *unit = (*known)->units; unit->name; unit++)
            g_array_append_vals(units, &(wy_unit){unit->name, unit->pattern, 1}, 1);
    wy_quantity any = {"signal", (const wy_unit *)units->data, &(wy_unit){"", "", 1}};
    g_autoptr(wy_readings) readings = wy_readings_over(stated, name, &any, &site->period, site->notes, error);
    return readings ? signal_of(&site->period, readings, WY_HOUR, error) : NULL;
}

static wy_signal *read_signal(const wy_site *site, const wy_readings_keys *stated, const char *name, GError **error)
{
    if (g_strv_contains((const char *[]){"prices", "emissions", NULL}, stated->source.file) &&
        !wy_keys_refuse_others(stated->node, (const char *[]){"file", NULL}, "this signal is read from no file", error))
        return NULL;
    if (g_str_equal(stated->source.file, "prices"))
        return site->tariff
                   ? price_signal(&site->period, site->tariff, error)
                   : wy_fail_at(error, stated->node,
                                "%s follows the prices, and the scenario has no tariff; add one, or name a file", name);
    if (!g_str_equal(stated->source.file, "emissions"))
        return file_signal(site, stated, name, error);
    return site->emissions && site->emissions->series
               ? signal_of(&site->period, site->emissions->series, WY_HOUR, error)
               : wy_fail_at(
                     error, stated->node,
                     "%s follows the emissions, and the scenario has no series of them; give emissions a series, "
                     "or name a file",
                     name);
}

const wy_signal *wy_site_read_signal(const wy_site *site, const wy_readings_keys *stated, const char *name,
                                     GError **error)
{
    wy_signal *signal = wy_site_keep(site, read_signal(site, stated, name, error), (GDestroyNotify)wy_signal_free);
    if (!signal)
        return NULL;
    wy_signal_close(signal);
    size_t equal = 1;
    while (equal < signal->count && signal->values[equal] == signal->values[0])
        equal++;
    if (equal == signal->count)
        wy_result_warn(site->notes, "%s is %g throughout, so it cannot tell one hour from another", name,
                       signal->values[0]);
    return signal;
}
