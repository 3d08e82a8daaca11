#include "facility/accounts/tariff/tariff.h"

#include <math.h>

const char *const wy_cost_kind_names[] = {"energy", "demand", "fixed", "coincident", "minimum", "tax", NULL};

static void charge_free(void *data)
{
    wy_charge *charge = data;
    g_free(charge->name);
    g_array_unref(charge->hours);
    g_array_unref(charge->tiers);
    g_array_unref(charge->contract_tiers);
    g_free(charge);
}

static void coincident_free(void *data)
{
    wy_coincident *charge = data;
    g_free(charge->name);
    g_array_unref(charge->peaks);
    g_free(charge);
}

static void levy_clear(void *levy)
{
    g_free(((wy_levy *)levy)->name);
}

static GArray *levies_new(void)
{
    GArray *levies = g_array_new(FALSE, FALSE, sizeof(wy_levy));
    g_array_set_clear_func(levies, levy_clear);
    return levies;
}

wy_tariff *wy_tariff_new(const char *name)
{
    wy_tariff *tariff = g_new(wy_tariff, 1);
    *tariff = (wy_tariff){.name = g_strdup(name),
                          .currency = "USD",
                          .energy = g_ptr_array_new_with_free_func(charge_free),
                          .demand = g_ptr_array_new_with_free_func(charge_free),
                          .ratchet.actual_months = WY_ALL_MONTHS,
                          .adjustments = levies_new(),
                          .taxes = levies_new(),
                          .holidays = g_array_new(FALSE, FALSE, sizeof(wy_holiday)),
                          .coincident = g_ptr_array_new_with_free_func(coincident_free),
                          .most_kw = INFINITY,
                          .most_kwh = INFINITY,
                          .started_utc = -WY_NEVER,
                          .ended_utc = WY_NEVER,
                          .omitted = g_ptr_array_new_with_free_func(g_free),
                          .notes = g_ptr_array_new_with_free_func(g_free)};
    return tariff;
}

void wy_tariff_free(wy_tariff *tariff)
{
    if (!tariff)
        return;
    g_free(tariff->name);
    g_ptr_array_unref(tariff->energy);
    g_ptr_array_unref(tariff->demand);
    g_ptr_array_unref(tariff->coincident);
    g_array_unref(tariff->adjustments);
    g_array_unref(tariff->taxes);
    wy_readings_free(tariff->prices);
    g_array_unref(tariff->holidays);
    g_ptr_array_unref(tariff->omitted);
    g_ptr_array_unref(tariff->notes);
    g_free(tariff);
}

wy_charge *wy_charge_add(GPtrArray *charges, const char *name)
{
    wy_charge *charge = g_new(wy_charge, 1);
    *charge = (wy_charge){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(wy_hours_set)),
                          g_array_new(FALSE, FALSE, sizeof(wy_tier)),
                          .contract_tiers = g_array_new(FALSE, FALSE, sizeof(wy_tier)), .contract_most = 1};
    g_ptr_array_add(charges, charge);
    return charge;
}

wy_coincident *wy_coincident_add(wy_tariff *tariff, const char *name, double rate, wy_tick interval)
{
    wy_coincident *charge = g_new(wy_coincident, 1);
    *charge = (wy_coincident){g_strdup(name), rate, interval, g_array_new(FALSE, FALSE, sizeof(wy_system_peak))};
    g_ptr_array_add(tariff->coincident, charge);
    return charge;
}

const wy_system_peak *wy_coincident_peaks(const wy_coincident *charge, int year, size_t *count)
{
    const wy_system_peak *first = NULL;
    *count = 0;
    for (guint i = 0; i < charge->peaks->len; i++) {
        const wy_system_peak *peak = &g_array_index(charge->peaks, wy_system_peak, i);
        if (!first || abs(peak->year - year) < abs(first->year - year)) {
            first = peak;
            *count = 0;
        }
        *count += peak->year == first->year;
    }
    return first;
}

void wy_tariff_note(wy_tariff *tariff, const char *format, ...)
{
    WY_FORMAT_INTO(note, format);
    if (!g_ptr_array_find_with_equal_func(tariff->notes, note, g_str_equal, NULL))
        g_ptr_array_add(tariff->notes, g_steal_pointer(&note));
}

guint wy_tiers_first_empty(const GArray *tiers)
{
    const wy_tier *all = &g_array_index(tiers, wy_tier, 0);
    for (guint i = 1; i < tiers->len; i++)
        for (guint j = 0; j < i; j++)
            if (all[i].up_to <= all[j].up_to && all[i].kwh_a_day <= all[j].kwh_a_day &&
                all[i].kwh_per_kw <= all[j].kwh_per_kw)
                return i + 1;
    return 0;
}

bool wy_months_any(const double *values)
{
    for (int i = 0; i < WY_MONTHS; i++)
        if (values[i] != 0)
            return true;
    return false;
}

/* NERC's off-peak days: New Year, Memorial, Independence, Labor, Thanksgiving and Christmas Day. One that falls on a
 * Sunday is kept on the Monday, and one on a Saturday stays there. */
bool wy_is_nerc_holiday(wy_civil date)
{
    bool is_monday = date.weekday == 0;
    int fixed_day = date.month == 1 ? 1 : date.month == 7 ? 4 : date.month == 12 ? 25 : -1;
    return date.day == fixed_day || (is_monday && date.day == fixed_day + 1) ||
           (is_monday && date.month == 5 && date.day > 24) || (is_monday && date.month == 9 && date.day <= 7) ||
           (date.weekday == 3 && date.month == 11 && date.day > 21 && date.day <= 28);
}

static bool is_holiday(const wy_tariff *tariff, wy_civil date)
{
    for (guint i = 0; i < tariff->holidays->len; i++) {
        const wy_holiday *holiday = &g_array_index(tariff->holidays, wy_holiday, i);
        if (holiday->day == date.day && holiday->month == date.month && (!holiday->year || holiday->year == date.year))
            return true;
    }
    return tariff->has_nerc_holidays && wy_is_nerc_holiday(date);
}

int wy_tariff_weekday(const wy_tariff *tariff, wy_civil date)
{
    return is_holiday(tariff, date) ? 6 : date.weekday;
}

double wy_tariff_escalation(const wy_tariff *tariff, size_t month)
{
    double factor = 1;
    for (size_t year = 0; year < month / WY_MONTHS; year++)
        factor *= 1 + tariff->escalation;
    return factor;
}

wy_billing_month wy_billing_month_at(const wy_tariff *tariff, const wy_period *period, wy_tick from, size_t index)
{
    wy_tick next = wy_period_next_month(period, from), to = MIN(next, period->length);
    wy_civil first = wy_civil_at(period->zone, period->start_utc + from);
    wy_civil end = wy_civil_at(period->zone, period->start_utc + to);
    double whole_days = g_date_get_days_in_month((GDateMonth)first.month, (GDateYear)first.year);
    double end_day = to == next ? whole_days + 1 : end.day + (double)end.time_of_day / WY_DAY;
    return (wy_billing_month){first.year,
                              first.month,
                              MAX(end_day - first.day - (double)first.time_of_day / WY_DAY, 0),
                              whole_days,
                              wy_tariff_escalation(tariff, index),
                              wy_contract_mean(&tariff->contract, period->start_utc + from, period->start_utc + to)};
}

bool wy_charge_is_ratcheted(const wy_tariff *tariff, const wy_charge *charge)
{
    if (charge->ratcheting != WY_RATCHET_BY_DEFAULT || !wy_charge_is_timed(charge))
        return charge->ratcheting != WY_NOT_RATCHETED;
    for (guint i = 0; i < tariff->demand->len; i++) {
        const wy_charge *other = tariff->demand->pdata[i];
        if (other->ratcheting != WY_NOT_RATCHETED && !wy_charge_is_timed(other) && wy_charge_has_rate(other))
            return false;
    }
    return true;
}

double wy_charge_least_kw(const wy_charge *charge, double contract_kw)
{
    return MIN(wy_tiers_sum(charge->contract_tiers, contract_kw), charge->contract_most * contract_kw);
}

double wy_tiers_sum(const GArray *tiers, double kw)
{
    double sum = 0, below = 0;
    for (guint i = 0; i < tiers->len && below < kw; i++) {
        const wy_tier *tier = &g_array_index(tiers, wy_tier, i);
        double top = i + 1 < tiers->len ? MIN(tier->up_to, kw) : kw;
        sum += (top - below) * tier->rate;
        below = top;
    }
    return sum;
}

wy_tick wy_tariff_window(const wy_tariff *tariff)
{
    return tariff->demand_window ? tariff->demand_window : 15 * WY_MINUTE;
}

bool wy_tariff_has_kw_tiers(const wy_tariff *tariff)
{
    for (guint i = 0; i < tariff->energy->len; i++) {
        const GArray *tiers = ((const wy_charge *)tariff->energy->pdata[i])->tiers;
        for (guint j = 0; j + 1 < tiers->len; j++)
            if (isfinite(g_array_index(tiers, wy_tier, j).kwh_per_kw))
                return true;
    }
    return false;
}

bool wy_charge_has_rate(const wy_charge *charge)
{
    for (guint i = 0; i < charge->tiers->len; i++)
        if (g_array_index(charge->tiers, wy_tier, i).rate != 0)
            return true;
    return false;
}

bool wy_charge_is_timed(const wy_charge *charge)
{
    for (guint i = 0; i < charge->hours->len; i++) {
        const wy_hours_set *hours = &g_array_index(charge->hours, wy_hours_set, i);
        if (hours->days != WY_ALL_DAYS || hours->from != hours->to % WY_DAY)
            return true;
    }
    return false;
}

bool wy_charges_are_timed(const GPtrArray *charges)
{
    for (guint i = 0; i < charges->len; i++)
        if (wy_charge_is_timed(charges->pdata[i]))
            return true;
    return false;
}
