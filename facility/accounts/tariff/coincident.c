#include "facility/accounts/tariff/coincident.h"

#include "core/series.h"

static wy_tick month_start(const wy_zone *zone, int year, int month)
{
    return wy_zone_to_utc(zone, wy_days_since_epoch(year, month, 1) * WY_DAY);
}

wy_period wy_peak_season(const wy_period *period, unsigned months)
{
    wy_period season = {.zone = period->zone};
    for (wy_tick from = 0; from < period->length; from = wy_period_month_end(period, from)) {
        wy_civil date = wy_civil_at(period->zone, period->start_utc + from);
        if (!(months >> date.month & 1))
            continue;
        if (!season.length)
            season.start_utc = month_start(period->zone, date.year, g_bit_nth_lsf(months, -1));
        season.length = month_start(period->zone, date.year, g_bit_nth_msf(months, -1) + 1) - season.start_utc;
    }
    return season;
}

/* The highest interval of a month, or of a working day. */
typedef struct {
    wy_system_peak peak;
    int group;
    double kw;
} candidate;

static int by_year_and_load(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->peak.year != b->peak.year)
        return a->peak.year - b->peak.year;
    return a->kw != b->kw ? (a->kw < b->kw) - (a->kw > b->kw) : a->group - b->group;
}

static GArray *candidates_of(wy_tick interval, wy_peak_rule rule, const wy_tariff *tariff, const wy_readings *system,
                             const wy_period *season)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(candidate));
    wy_tick first = season->start_utc, end = first + season->length;
    first += (interval - wy_civil_at(season->zone, first).time_of_day % interval) % interval;
    for (wy_tick utc = first; utc + interval <= end; utc += interval) {
        wy_civil date = wy_civil_at(season->zone, utc);
        if (!(rule.months >> date.month & 1) ||
            (rule.days && (!(WY_WEEKDAYS >> wy_tariff_weekday(tariff, date) & 1) || wy_is_nerc_holiday(date))))
            continue;
        wy_tick from = utc - system->axis.start_utc;
        candidate own = {{utc, date.year},
                         rule.days ? date.day_of_year : date.month,
                         wy_series_integral(system->values, system->axis.step, from, from + interval)};
        candidate *last = all->len ? &g_array_index(all, candidate, all->len - 1) : NULL;
        if (!last || last->group != own.group || last->peak.year != date.year)
            g_array_append_val(all, own);
        else if (own.kw > last->kw)
            *last = own;
    }
    return all;
}

size_t wy_coincident_find(wy_coincident *charge, wy_peak_rule rule, const wy_tariff *tariff, const wy_readings *system,
                          const wy_period *season, const wy_period *period)
{
    g_autoptr(GArray) all = candidates_of(charge->interval, rule, tariff, system, season);
    if (rule.days)
        g_array_sort(all, by_year_and_load);
    size_t outside = 0;
    for (guint i = 0, rank = 0; i < all->len; i++) {
        wy_system_peak peak = g_array_index(all, candidate, i).peak;
        rank = i && g_array_index(all, candidate, i - 1).peak.year == peak.year ? rank + 1 : 0;
        if (rule.days && rank >= (guint)rule.days)
            continue;
        if (peak.utc >= period->start_utc && peak.utc + charge->interval <= period->start_utc + period->length)
            g_array_append_val(charge->peaks, peak);
        else
            outside++;
    }
    return outside;
}
