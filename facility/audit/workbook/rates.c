/* The bill under tariff.csv, made of one for each effective date. */
#include "core/series.h"
#include "facility/accounts/tariff/figures.h"
#include "facility/audit/workbook/figures.h"

/* The blocks of one effective date, and the part of the period for which they hold. */
typedef struct {
    const wy_rate_block *const *blocks;
    guint count;
    wy_tick from, to;
} rates;

static GArray *rates_in_force(const wy_workbook *book)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(rates));
    const wy_rate_block *const *blocks = (const wy_rate_block *const *)book->blocks->pdata;
    for (guint first = 0, count; first < book->blocks->len; first += count) {
        count = wy_blocks_of_date(book, first);
        wy_tick next = first + count < book->blocks->len ? blocks[first + count]->effective : WY_NEVER;
        rates own = {blocks + first, count, MAX(blocks[first]->effective, 0), MIN(next, book->period.length)};
        if (own.from < own.to)
            g_array_append_val(list, own);
    }
    return list;
}

const char *wy_why_no_bill(const wy_workbook *book, wy_case scenario)
{
    g_autoptr(GArray) list = rates_in_force(book);
    if (!book->blocks->len)
        return "there is no tariff; state one in tariff.csv";
    if (!list->len || g_array_index(list, rates, 0).from > 0)
        return "tariff.csv has no rates for the start of the period";
    for (guint i = 0; i < list->len; i++)
        for (guint k = 0; k < g_array_index(list, rates, i).count; k++)
            if (isnan(g_array_index(list, rates, i).blocks[k]->energy_per_kwh))
                return "an energy rate in tariff.csv is blank";
    for (wy_input_name name = WY_INPUT_ENERGY_RATE; name <= WY_INPUT_DEMAND_RATE; name++)
        if (wy_workbook_assumption(book, scenario, name) && isnan(wy_workbook_number(book, scenario, name)))
            return "a rate in scenario.csv is blank";
    return NULL;
}

static bool is_outright(const wy_assumption *rate)
{
    return rate && !rate->is_relative;
}

/* A block's rate in a scenario, which may replace it or state a share of it. */
static double rate_in(const wy_assumption *row, double stated)
{
    return !row ? stated : row->is_relative ? row->number * stated : row->number;
}

static const char *name_of(const wy_rate_block *block, wy_label *place)
{
    *place = wy_citation_place(&block->cite);
    return *block->cite.about ? block->cite.about : place->text;
}

/* The energy and fixed charges. Demand is billed on stated kW, which no draw shows. */
static wy_tariff *tariff_of(const rates *own, const wy_assumption *energy_rate)
{
    wy_tariff *tariff = wy_tariff_new(wy_workbook_file_names[WY_TARIFF_FILE]);
    for (guint i = 0; i < own->count; i++) {
        const wy_rate_block *block = own->blocks[i];
        wy_label place;
        wy_charge *charge = wy_charge_add(tariff->energy, name_of(block, &place));
        wy_hours_set hours = {WY_ALL_MONTHS, WY_ALL_DAYS, block->from_minute * WY_MINUTE,
                              block->to_minute ? block->to_minute * WY_MINUTE : WY_DAY};
        g_array_append_val(charge->hours, hours);
        g_array_append_val(charge->tiers, WY_TIER(rate_in(energy_rate, block->energy_per_kwh)));
        if (!isnan(block->fixed_per_month))
            tariff->fixed.per_month += block->fixed_per_month;
    }
    return tariff;
}

/* The bill takes the line's name, and adds it to its last month. */
static void add_line(wy_bill *bill, wy_bill_line line)
{
    line.month = bill->months->len - 1;
    g_array_append_val(bill->lines, line);
    wy_bill_month *month = &g_array_index(bill->months, wy_bill_month, line.month);
    month->costs[line.kind] += line.amount;
    month->total += line.amount;
    bill->costs[line.kind] += line.amount;
    bill->total += line.amount;
}

/* How a scenario's demand is billed. */
typedef struct {
    const wy_assumption *rate;
    double peak_kw;     /* as supplied, or NAN */
    bool has_base_load; /* of which alone a block's demand_kw tells */
    bool uses_peak;
} demand;

static void add_demand(wy_bill *bill, const rates *own, demand *terms)
{
    wy_bill_month *month = &g_array_index(bill->months, wy_bill_month, bill->months->len - 1);
    for (guint i = 0; i < own->count; i++) {
        const wy_rate_block *block = own->blocks[i];
        double rate = rate_in(terms->rate, block->demand_per_kw);
        if (!(rate > 0) || (i && is_outright(terms->rate))) /* which is charged once */
            continue;
        bool is_stated = terms->has_base_load && !isnan(block->demand_kw);
        double kw = is_stated ? block->demand_kw : terms->peak_kw;
        terms->uses_peak |= !is_stated;
        month->billing_kw = fmax(month->billing_kw, kw);
        wy_label place;
        add_line(bill, (wy_bill_line){0, WY_DEMAND_COST, g_strdup(name_of(block, &place)), kw, "kW", rate, month->share,
                                      kw * rate * month->share, WY_NEVER});
    }
}

/* Appends the bill for the time of `own`. */
static void join_bill(wy_bill *whole, const wy_bill *part, const rates *own, demand *terms)
{
    for (guint i = 0, next = 0; i < part->months->len; i++) {
        const wy_bill_month *month = &g_array_index(part->months, wy_bill_month, i);
        wy_bill_month copy = {own->from + month->from, month->share, month->kwh, {NAN, WY_NEVER}, NAN};
        g_array_append_val(whole->months, copy);
        for (; next < part->lines->len && g_array_index(part->lines, wy_bill_line, next).month == i; next++) {
            wy_bill_line line = g_array_index(part->lines, wy_bill_line, next);
            line.name = g_strdup(line.name);
            add_line(whole, line);
        }
        add_demand(whole, own, terms);
    }
    whole->kwh += part->kwh;
}

static bool states(const rates *own, wy_cost_kind kind)
{
    for (guint i = 0; i < own->count; i++)
        if (!isnan(kind == WY_DEMAND_COST ? own->blocks[i]->demand_per_kw : own->blocks[i]->fixed_per_month))
            return true;
    return false;
}

static void report_blanks(const GArray *list, const demand *terms, wy_result *result)
{
    g_autoptr(GString) omitted = g_string_new(NULL);
    for (wy_cost_kind kind = WY_DEMAND_COST; kind <= WY_FIXED_COST; kind++) {
        guint stated = 0;
        for (guint i = 0; i < list->len; i++)
            stated +=
                states(&g_array_index(list, rates, i), kind) || (kind == WY_DEMAND_COST && is_outright(terms->rate));
        if (!stated)
            wy_result_set_absent(result, "tariff.csv leaves it blank", "cost.%s", wy_cost_kind_names[kind]);
        if (stated < list->len)
            g_string_append_printf(omitted, "%s%s%s", omitted->len ? " and " : "", stated ? "some " : "",
                                   wy_cost_kind_names[kind]);
    }
    if (omitted->len)
        wy_result_set_text(result, g_string_append(omitted, " charges, which tariff.csv leaves blank")->str,
                           "cost.omits");
}

/* The draw's minutes, counted from the start of `own`, which may fall within one of them. The caller frees them. */
static double *minutes_from(const wy_billed_load *draw, const rates *own)
{
    double *kw = g_new(double, (size_t)wy_steps(own->to - own->from, WY_MINUTE));
    for (wy_tick from = own->from, i = 0; from < own->to; from += WY_MINUTE, i++) {
        wy_tick to = MIN(from + WY_MINUTE, own->to);
        kw[i] = from % WY_MINUTE ? wy_series_integral(draw->kw, WY_MINUTE, from, to) / (double)(to - from)
                                 : draw->kw[from / WY_MINUTE];
    }
    return kw;
}

void wy_report_rates(const wy_workbook *book, wy_case scenario, const wy_billed_load *draw, bool has_base_load,
                     wy_result *result)
{
    g_autoptr(GArray) list = rates_in_force(book);
    g_autoptr(wy_tariff) named = wy_tariff_new(wy_workbook_file_names[WY_TARIFF_FILE]);
    g_strlcpy(named->currency, wy_workbook_text(book, WY_INPUT_CURRENCY, named->currency), sizeof named->currency);
    wy_billed_load nothing = *draw;
    nothing.period.length = 0;
    g_autoptr(wy_bill) whole = wy_bill_new(named, &nothing);
    whole->draw = draw;
    demand terms = {wy_workbook_assumption(book, scenario, WY_INPUT_DEMAND_RATE), wy_supplied_peak_kw(book, scenario),
                    has_base_load};
    for (guint i = 0; i < list->len; i++) {
        const rates *own = &g_array_index(list, rates, i);
        wy_billed_load slice = *draw;
        slice.period.start_utc += own->from;
        slice.period.length = own->to - own->from;
        g_autofree double *kw = minutes_from(draw, own);
        slice.kw = kw;
        g_autoptr(wy_tariff) tariff = tariff_of(own, wy_workbook_assumption(book, scenario, WY_INPUT_ENERGY_RATE));
        g_autoptr(wy_bill) part = wy_bill_new(tariff, &slice);
        join_bill(whole, part, own, &terms);
    }
    wy_report_bill(whole, result);
    report_blanks(list, &terms, result);
    if (terms.uses_peak && !isnan(terms.peak_kw))
        wy_result_warn(result, "months are billed for peak_facility_kw, so the demand charges are an upper bound");
}
