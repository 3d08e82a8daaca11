#include "facility/storage/slots.h"

#include <math.h>
#include <string.h>

#include "core/series.h"
#include "facility/accounts/tariff/week.h"

/* The prices and caps of each cell of one month's week. */
typedef struct {
    wy_week week;
    double *rates;
    unsigned *caps;
    int *marks;
} month_cells;

static double last_rate(const wy_charge *charge)
{
    return g_array_index(charge->tiers, wy_tier, charge->tiers->len - 1).rate;
}

static void price_cells(const wy_tariff *tariff, int number, const month_cells *cells)
{
    double adjustment = 0;
    for (guint i = 0; i < tariff->adjustments->len; i++)
        adjustment += g_array_index(tariff->adjustments, wy_levy, i).rates[number - 1];
    memset(cells->marks, 0, cells->week.cells * sizeof *cells->marks);
    for (guint i = 0; i < tariff->energy->len; i++)
        wy_week_mark(cells->week, tariff->energy->pdata[i], number, (int)i + 1, cells->marks);
    for (size_t i = 0; i < cells->week.cells; i++)
        cells->rates[i] = adjustment + (cells->marks[i] ? last_rate(tariff->energy->pdata[cells->marks[i] - 1]) : 0);
}

/* The month's cap that covers just the marked cells, or else the number of its caps. */
static size_t find_cap(const wy_slot_month *month, const month_cells *cells)
{
    unsigned differs = 0;
    for (size_t i = 0; i < cells->week.cells; i++)
        differs |= cells->marks[i] ? ~cells->caps[i] : cells->caps[i];
    size_t cap = 0;
    while (cap < month->cap_count && differs >> cap & 1)
        cap++;
    return cap;
}

static void add_charge(wy_slot_month *month, wy_capped_charge own, const month_cells *cells)
{
    memset(cells->marks, 0, cells->week.cells * sizeof *cells->marks);
    if (!wy_charge_has_rate(own.charge) || !wy_week_mark(cells->week, own.charge, month->number, 1, cells->marks))
        return;
    own.cap = find_cap(month, cells);
    if (own.cap == WY_MOST_CAPS || month->charge_count == WY_MOST_CAPPED_CHARGES)
        return;
    month->cap_count = MAX(month->cap_count, own.cap + 1);
    month->charges[month->charge_count++] = own;
    for (size_t i = 0; i < cells->week.cells; i++)
        cells->caps[i] |= (unsigned)cells->marks[i] << own.cap;
    double dearest = 0;
    for (guint i = 0; i < own.charge->tiers->len; i++)
        dearest = MAX(dearest, g_array_index(own.charge->tiers, wy_tier, i).rate);
    month->rates[own.cap] += dearest * own.scale;
}

static void open_month(wy_slots *all, const wy_period *period, wy_tick from, const month_cells *cells)
{
    const wy_tariff *tariff = all->tariff;
    wy_billing_month billed = wy_billing_month_at(tariff, period, from, all->month_count);
    wy_slot_month *month = &all->months[all->month_count++];
    *month = (wy_slot_month){all->count, all->count, billed.number};
    price_cells(tariff, month->number, cells);
    memset(cells->caps, 0, cells->week.cells * sizeof *cells->caps);
    for (guint i = 0; i < tariff->demand->len; i++) {
        const wy_charge *charge = tariff->demand->pdata[i];
        double scale = billed.days / (charge->is_daily ? 1 : billed.whole_days) * billed.escalation;
        add_charge(month, (wy_capped_charge){charge, 0, scale, wy_charge_least_kw(charge, billed.contract_kw)}, cells);
    }
}

/* A slot takes the price and the charges of its first moment. */
static void add_slots(wy_slots *all, const wy_period *period, wy_tick piece, const month_cells *cells)
{
    const wy_tariff *tariff = all->tariff;
    const wy_readings *prices = tariff->prices;
    for (wy_tick at = 0, next, month_end = 0; at < period->length; at = next) {
        if (at >= month_end) {
            open_month(all, period, month_end, cells);
            month_end = wy_period_month_end(period, month_end);
        }
        wy_tick utc = period->start_utc + at;
        wy_civil date = wy_civil_at(period->zone, utc);
        next = MIN(at + wy_steps(piece - date.time_of_day % piece, WY_MINUTE) * WY_MINUTE, period->length);
        size_t cell = (size_t)((wy_tariff_weekday(tariff, date) * WY_DAY + date.time_of_day) / cells->week.grain);
        double escalation = wy_tariff_escalation(tariff, all->month_count - 1);
        double market = prices ? prices->values[(utc - prices->axis.start_utc) / prices->axis.step] : 0;
        all->slots[all->count++] = (wy_slot){(size_t)(at / WY_MINUTE), (size_t)wy_steps(next, WY_MINUTE),
                                             wy_hours(next - at),      cells->rates[cell] * escalation,
                                             market * escalation,      .month = all->month_count - 1,
                                             .caps = cells->caps[cell]};
        all->months[all->month_count - 1].end = all->count;
    }
}

static size_t slot_at(const wy_slots *all, wy_tick tick)
{
    size_t low = 0, high = all->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((wy_tick)all->slots[middle].end * WY_MINUTE <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Each month pays for the mean load in some peaks, and so adds to the price of a kWh in each of them. */
static void price_peaks(wy_slots *all, const wy_period *period, const wy_coincident *charge)
{
    size_t index = 0;
    for (wy_tick from = 0; from < period->length; from = wy_period_month_end(period, from), index++) {
        wy_billing_month month = wy_billing_month_at(all->tariff, period, from, index);
        size_t count;
        const wy_system_peak *peaks = wy_coincident_peaks(charge, month.year, &count);
        double amount = charge->rate * month.escalation * month.days / month.whole_days;
        for (size_t i = 0; i < count; i++) {
            wy_tick start = peaks[i].utc - period->start_utc;
            for (size_t slot = slot_at(all, start); slot <= slot_at(all, start + charge->interval - 1); slot++)
                all->slots[slot].coincident += amount / (double)count / wy_hours(charge->interval);
        }
    }
}

wy_slots *wy_slots_new(const wy_tariff *tariff, const wy_period *period, GError **error)
{
    wy_week week = wy_week_of(tariff);
    wy_tick piece = wy_common_divisor(week.grain, tariff->demand->len ? wy_tariff_window(tariff) : 0);
    piece = wy_common_divisor(piece, tariff->prices ? tariff->prices->axis.step : 0);
    for (guint i = 0; i < tariff->coincident->len; i++)
        piece = wy_common_divisor(piece, ((const wy_coincident *)tariff->coincident->pdata[i])->interval);
    piece = piece % WY_MINUTE ? WY_MINUTE : piece;

    /* A change of the clocks can cut a slot in two. */
    size_t days = (size_t)(period->length / WY_DAY) + 2, slots_per_day = (size_t)(WY_DAY / piece);
    g_autoptr(wy_slots) all = g_new(wy_slots, 1);
    *all = (wy_slots){tariff, period->length, slots_per_day, .slots = g_try_new(wy_slot, days * (slots_per_day + 1)),
                      .months = g_new(wy_slot_month, days / 28 + 2)};
    if (!all->slots)
        return wy_fail_system(error, "not enough memory to plan storage for %zu days", days);
    g_autofree double *rates = g_new(double, week.cells);
    g_autofree unsigned *caps = g_new(unsigned, week.cells);
    g_autofree int *marks = g_new(int, week.cells);
    add_slots(all, period, piece, &(month_cells){week, rates, caps, marks});
    for (guint i = 0; i < tariff->coincident->len; i++)
        price_peaks(all, period, tariff->coincident->pdata[i]);
    return g_steal_pointer(&all);
}

void wy_slots_free(wy_slots *slots)
{
    if (!slots)
        return;
    g_free(slots->slots);
    g_free(slots->months);
    g_free(slots);
}

double wy_slot_mean(const wy_slots *slots, size_t slot, const double *kw, double most_kw)
{
    double sum = 0;
    for (size_t i = slots->slots[slot].first; i < slots->slots[slot].end; i++)
        sum += MIN(kw[i], most_kw) * (double)wy_step_ticks(i, WY_MINUTE, slots->length);
    return sum / WY_HOUR / slots->slots[slot].hours;
}
