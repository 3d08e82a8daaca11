#include "facility/accounts/tariff/bill.h"

#include <math.h>
#include <string.h>

/* A bill being drawn up, and the month at hand. */
typedef struct {
    wy_bill *bill;
    const wy_tariff *tariff;
    wy_week week;
    wy_week_cell *recent; /* the weeks of the months that the ratchet sees, as a ring */
    int *marks;
    double year_share, year_sum; /* since the yearly minimum was last settled */

    wy_bill_month month;
    wy_tick to;
    wy_billing_month terms;
} clerk;

static wy_week_cell *cells_of(const clerk *at, int months_back)
{
    size_t place = (at->bill->months->len - (size_t)months_back) % (size_t)(at->tariff->ratchet.lookback + 1);
    return at->recent + place * at->week.cells;
}

/* Takes the line's name. */
static void add_line(clerk *at, wy_bill_line line)
{
    line.month = at->bill->months->len;
    line.rate *= line.kind < WY_MINIMUM_COST ? at->terms.escalation : 1;
    line.amount = line.quantity * line.rate * line.share;
    at->month.costs[line.kind] += line.amount;
    at->month.total += line.amount;
    g_array_append_val(at->bill->lines, line);
}

static void add_plain(clerk *at, wy_cost_kind kind, const char *name, double quantity, const char *unit, double rate)
{
    add_line(at, (wy_bill_line){0, kind, g_strdup(name), quantity, unit, rate, 1, 0, WY_NEVER});
}

static wy_peak peak_of(const clerk *at, int months_back, const int *marks)
{
    int before_load = months_back - (int)at->bill->months->len;
    if (before_load > 0)
        return (wy_peak){at->tariff->ratchet.earlier_kw[before_load - 1], WY_NEVER};
    wy_peak peak = wy_week_peak(at->week, cells_of(at, months_back), marks);
    peak.kw += peak.utc == WY_NEVER ? 0 : at->bill->draw->overhead_kw;
    return peak;
}

/* The billing demand of the marked hours, or of all. `*basis` says what set it, if not the month's own peak. */
static wy_peak under_ratchet(const clerk *at, const int *marks, const char **basis)
{
    const wy_ratchet *ratchet = &at->tariff->ratchet;
    wy_peak billed = peak_of(at, 0, marks);
    *basis = "";
    if (isnan(billed.kw))
        return billed;
    billed.kw = ratchet->actual_months >> at->terms.number & 1 ? billed.kw : 0;
    for (int back = 0; back <= ratchet->lookback; back++) {
        wy_peak peak = peak_of(at, back, marks);
        peak.kw *= wy_ratchet_share(ratchet, at->terms.number, back);
        if (peak.kw > billed.kw) {
            billed = peak;
            *basis = ", by the ratchet";
        }
    }
    if (billed.kw >= ratchet->minimum_kw)
        return billed;
    *basis = ", at the minimum";
    return (wy_peak){ratchet->minimum_kw, WY_NEVER};
}

/* Splits the quantity of `whole` among the tiers, whose bounds `scale` multiplies. Its rate multiplies theirs. */
static void add_tiers(clerk *at, const wy_charge *charge, wy_bill_line whole, double scale, const char *remark)
{
    double below = 0;
    for (guint i = 0; i < charge->tiers->len && (!i || below < whole.quantity); i++) {
        const wy_tier *tier = &g_array_index(charge->tiers, wy_tier, i);
        double bound = fmin(tier->up_to, tier->kwh_a_day * at->terms.whole_days);
        if (isfinite(tier->kwh_per_kw))
            bound = fmin(bound, tier->kwh_per_kw * at->month.billing_kw);
        double top = i + 1 < charge->tiers->len && bound * scale < whole.quantity ? bound * scale : whole.quantity;
        if (top <= below && top < whole.quantity)
            continue;
        wy_bill_line line = whole;
        line.name = charge->tiers->len > 1 ? g_strdup_printf("%s, tier %u%s", charge->name, i + 1, remark)
                                           : g_strconcat(charge->name, remark, NULL);
        line.quantity = top - below;
        line.rate *= tier->rate;
        add_line(at, line);
        below = top;
    }
}

/* Tiers count the month's whole energy, so a charge gets the part of each tier that it has of that energy. */
static void add_energy(clerk *at)
{
    const wy_tariff *tariff = at->tariff;
    const wy_week_cell *cells = cells_of(at, 0);
    double kwh[WY_MOST_CHARGES + 1] = {0}, all = at->month.kwh;
    memset(at->marks, 0, at->week.cells * sizeof *at->marks);
    for (guint i = 0; i < tariff->energy->len; i++)
        wy_week_mark(at->week, tariff->energy->pdata[i], at->terms.number, (int)i + 1, at->marks);
    for (size_t i = 0; i < at->week.cells; i++)
        kwh[at->marks[i]] += cells[i].kwh;

    bool is_unknown = isnan(at->month.billing_kw) && wy_tariff_has_kw_tiers(tariff);
    if (is_unknown)
        add_plain(at, WY_ENERGY_COST, "Energy, in tiers by demand", all, "kWh", NAN);
    for (guint i = 0; i < tariff->energy->len && !is_unknown; i++)
        if (kwh[i + 1] > 0)
            add_tiers(at, tariff->energy->pdata[i],
                      (wy_bill_line){0, WY_ENERGY_COST, NULL, kwh[i + 1], "kWh", 1, 1, 0, WY_NEVER},
                      at->month.share * kwh[i + 1] / all, "");
    if (tariff->prices && all > 0)
        add_plain(at, WY_ENERGY_COST, "Energy at market prices", all, "kWh",
                  wy_billed_load_weighted(at->bill->draw, tariff->prices, at->month.from, at->to) / all);
    for (guint i = 0; i < tariff->adjustments->len; i++) {
        const wy_levy *adjustment = &g_array_index(tariff->adjustments, wy_levy, i);
        add_plain(at, WY_ENERGY_COST, adjustment->name, all, "kWh", adjustment->rates[at->terms.number - 1]);
    }
}

static void add_demand(clerk *at, const wy_charge *charge)
{
    memset(at->marks, 0, at->week.cells * sizeof *at->marks);
    if (!wy_charge_has_rate(charge) || !wy_week_mark(at->week, charge, at->terms.number, 1, at->marks))
        return;
    const char *basis = "";
    wy_peak peak =
        wy_charge_is_ratcheted(at->tariff, charge) ? under_ratchet(at, at->marks, &basis) : peak_of(at, 0, at->marks);
    double least_kw = wy_charge_least_kw(charge, at->terms.contract_kw);
    if (peak.kw < least_kw) {
        peak = (wy_peak){least_kw, WY_NEVER};
        basis = ", by the contract";
    }
    double periods = charge->is_daily ? at->terms.whole_days : 1;
    wy_tick utc = isnan(peak.kw) ? WY_NEVER : peak.utc;
    add_tiers(at, charge, (wy_bill_line){0, WY_DEMAND_COST, NULL, peak.kw, "kW", periods, at->month.share, 0, utc}, 1,
              basis);
}

/* Without a peak in the period, the mean load stands in. */
static void add_coincident(clerk *at, const wy_coincident *charge)
{
    const wy_billed_load *draw = at->bill->draw;
    size_t count;
    const wy_system_peak *peaks = wy_coincident_peaks(charge, at->terms.year, &count);
    double kw = count ? 0 : wy_billed_load_kw(draw, 0, draw->period.length);
    for (size_t i = 0; i < count; i++) {
        wy_tick from = peaks[i].utc - draw->period.start_utc;
        kw += wy_billed_load_kw(draw, from, from + charge->interval) / (double)count;
    }
    add_line(at, (wy_bill_line){0, WY_COINCIDENT_COST, g_strdup(charge->name), kw, "kW", charge->rate, at->month.share,
                                0, WY_NEVER});
}

static void add_fixed(clerk *at)
{
    const wy_recurring_sum *fixed = &at->tariff->fixed;
    double monthly = fixed->per_month + fixed->per_year / WY_MONTHS;
    if (fixed->per_day != 0)
        add_plain(at, WY_FIXED_COST, "Fixed charge", at->terms.days, "days", fixed->per_day);
    if (monthly != 0)
        add_plain(at, WY_FIXED_COST, "Fixed charge", at->month.share, "month", monthly);
}

static void top_up(clerk *at, const char *name, double least, double sum)
{
    if (least > 0 && !(sum >= least))
        add_plain(at, WY_MINIMUM_COST, name, least - sum, at->tariff->currency, 1);
}

static void add_minimum(clerk *at)
{
    const wy_recurring_sum *minimum = &at->tariff->minimum;
    top_up(at, "Up to the monthly minimum",
           MAX(minimum->per_month * at->month.share, minimum->per_day * at->terms.days) * at->terms.escalation,
           at->month.total);
    at->year_share += at->month.share / WY_MONTHS;
    at->year_sum += at->month.total;
    if (at->year_share < 1 - 1e-9 && at->to < at->bill->draw->period.length)
        return;
    top_up(at, "Up to the yearly minimum", minimum->per_year * at->year_share * at->terms.escalation, at->year_sum);
    at->year_share = at->year_sum = 0;
}

static void add_tax(clerk *at, const wy_levy *tax)
{
    double base = 0;
    for (int kind = 0; kind < WY_TAX_COST; kind++)
        base += tax->kinds >> kind & 1 ? at->month.costs[kind] : 0;
    add_plain(at, WY_TAX_COST, tax->name, base, at->tariff->currency, tax->rates[at->terms.number - 1]);
}

static void open_month(clerk *at, wy_tick from)
{
    const wy_billed_load *draw = at->bill->draw;
    at->to = MIN(wy_period_next_month(&draw->period, from), draw->period.length);
    at->terms = wy_billing_month_at(at->tariff, &draw->period, from, at->bill->months->len);
    at->month = (wy_bill_month){.from = from, .share = at->terms.days / at->terms.whole_days};
    wy_week_cell *cells = cells_of(at, 0);
    wy_week_fill(at->week, at->tariff, draw, from, at->to, cells);
    for (size_t i = 0; i < at->week.cells; i++)
        at->month.kwh += cells[i].kwh;
    const char *basis;
    at->month.peak = peak_of(at, 0, NULL);
    at->month.billing_kw = under_ratchet(at, NULL, &basis).kw;
    for (guint i = 0; i < at->tariff->demand->len; i++) {
        double least_kw = wy_charge_least_kw(at->tariff->demand->pdata[i], at->terms.contract_kw);
        at->month.billing_kw = least_kw > at->month.billing_kw ? least_kw : at->month.billing_kw;
    }
}

static void bill_month(clerk *at, wy_tick from)
{
    open_month(at, from);
    add_energy(at);
    for (guint i = 0; i < at->tariff->demand->len; i++)
        add_demand(at, at->tariff->demand->pdata[i]);
    add_fixed(at);
    for (guint i = 0; i < at->tariff->coincident->len; i++)
        add_coincident(at, at->tariff->coincident->pdata[i]);
    add_minimum(at);
    for (guint i = 0; i < at->tariff->taxes->len; i++)
        add_tax(at, &g_array_index(at->tariff->taxes, wy_levy, i));

    wy_bill *bill = at->bill;
    for (int kind = 0; kind < WY_COST_KINDS; kind++)
        bill->costs[kind] += at->month.costs[kind];
    bill->total += at->month.total;
    bill->kwh += at->month.kwh;
    bill->peak_kw = MAX(bill->peak_kw, at->month.peak.kw);
    g_array_append_val(bill->months, at->month);
}

static void line_clear(void *line)
{
    g_free(((wy_bill_line *)line)->name);
}

wy_bill *wy_bill_new(const wy_tariff *tariff, const wy_billed_load *draw)
{
    wy_bill *bill = g_new(wy_bill, 1);
    *bill = (wy_bill){tariff, draw, g_array_new(FALSE, FALSE, sizeof(wy_bill_month)),
                      g_array_new(FALSE, FALSE, sizeof(wy_bill_line)), .uses_demand = wy_tariff_has_kw_tiers(tariff)};
    g_array_set_clear_func(bill->lines, line_clear);
    wy_week week = wy_week_of(tariff);
    g_autofree wy_week_cell *recent = g_new(wy_week_cell, (size_t)(tariff->ratchet.lookback + 1) * week.cells);
    g_autofree int *marks = g_new(int, week.cells);
    clerk at = {bill, tariff, week, recent, marks};
    for (guint i = 0; i < tariff->demand->len; i++)
        bill->uses_demand |= wy_charge_has_rate(tariff->demand->pdata[i]);
    while (at.to < draw->period.length)
        bill_month(&at, at.to);
    return bill;
}

void wy_bill_free(wy_bill *bill)
{
    if (!bill)
        return;
    g_array_unref(bill->months);
    g_array_unref(bill->lines);
    g_free(bill);
}
