#include "facility/accounts/tariff/figures.h"

#include <math.h>
#include <string.h>

#define COST "cost."

/* Declares the terms in `currency`. With a `lead`, only those of `cost`, under that lead in its place. */
static void declare(wy_result *result, const wy_term *terms, const char *currency, const char *lead)
{
    for (; terms->name; terms++) {
        if (lead && !g_str_has_prefix(terms->name, COST))
            continue;
        g_autofree char *name = lead ? g_strconcat(lead, terms->name + strlen(COST), NULL) : g_strdup(terms->name);
        g_autoptr(GString) unit = g_string_new(terms->unit);
        g_string_replace(unit, "currency", currency, 1);
        wy_result_declare_copy(result, &(wy_term){name, unit->str, terms->label, terms->help});
    }
}

void wy_declare_in_currency(wy_result *result, const wy_term *terms, const char *currency)
{
    declare(result, terms, currency, NULL);
}

static char *omitted_text(const wy_tariff *tariff)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < tariff->omitted->len; i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "", (const char *)tariff->omitted->pdata[i]);
    return g_string_free(text, FALSE);
}

static void set_costs(const wy_bill *bill, const char *lead, wy_result *result)
{
    const wy_billed_load *draw = bill->draw;
    const char *unknown = draw->no_demand;
    bool has_total = !isnan(bill->total);
    wy_result_set_or(result, bill->total, unknown, "%stotal", lead);
    for (int kind = 0; kind < WY_COST_KINDS; kind++)
        wy_result_set_or(result, bill->costs[kind], unknown, "%s%s", lead, wy_cost_kind_names[kind]);
    wy_result_set_or(result, bill->total / bill->kwh * 1000, has_total ? "no energy was drawn" : unknown, "%sper_mwh",
                     lead);
    wy_result_set_or(result, bill->total / draw->gpu_hours, has_total ? "no busy GPU-hours are known" : unknown,
                     "%sper_gpu_hour", lead);
    wy_result_set_text(result, bill->tariff->name, "%stariff", lead);
    if (bill->uses_demand)
        wy_result_set_text(result, wy_duration_text(wy_tariff_window(bill->tariff)).text, "%sdemand_window", lead);
    g_autofree char *omitted = omitted_text(bill->tariff);
    if (*omitted)
        wy_result_set_text(result, omitted, "%somits", lead);
}

static wy_label time_or_none(wy_tick utc)
{
    return utc == WY_NEVER ? (wy_label){""} : wy_time_text(utc);
}

static void put_costs(wy_frame *table, const double *costs, double total)
{
    for (int kind = 0; kind < WY_COST_KINDS; kind++)
        wy_frame_put(table, wy_cost_kind_names[kind], costs[kind]);
    wy_frame_put(table, "total", total);
}

static void open_row(wy_frame *table, const wy_bill *bill, const char *key, size_t month)
{
    if (key)
        wy_frame_put_text(table, "tariff", key);
    wy_tick from = g_array_index(bill->months, wy_bill_month, month).from;
    wy_frame_put_text(table, "month", wy_period_month(&bill->draw->period, from).text);
}

static void put_rows(const wy_bill *bill, const char *key, wy_frame *months, wy_frame *lines)
{
    for (guint i = 0; i < bill->months->len; i++) {
        const wy_bill_month *month = &g_array_index(bill->months, wy_bill_month, i);
        open_row(months, bill, key, i);
        wy_frame_put(months, "share", month->share);
        wy_frame_put(months, "billed_mwh", month->kwh / 1000);
        wy_frame_put(months, "peak_kw", month->peak.kw);
        wy_frame_put_text(months, "peak_time", time_or_none(isnan(month->peak.kw) ? WY_NEVER : month->peak.utc).text);
        wy_frame_put(months, "billing_kw", month->billing_kw);
        put_costs(months, month->costs, month->total);
    }
    for (guint i = 0; i < bill->lines->len; i++) {
        const wy_bill_line *line = &g_array_index(bill->lines, wy_bill_line, i);
        open_row(lines, bill, key, line->month);
        wy_frame_put_text(lines, "kind", wy_cost_kind_names[line->kind]);
        wy_frame_put_text(lines, "charge", line->name);
        wy_frame_put(lines, "quantity", line->quantity);
        wy_frame_put_text(lines, "unit", line->unit);
        wy_frame_put(lines, "rate", line->rate);
        wy_frame_put(lines, "share", line->share);
        wy_frame_put(lines, "amount", line->amount);
        wy_frame_put_text(lines, "peak_time", time_or_none(line->peak_utc).text);
    }
}

static void report_peaks(const wy_bill *bill, wy_result *result)
{
    wy_frame *table = NULL;
    for (guint i = 0; i < bill->tariff->coincident->len; i++) {
        const wy_coincident *charge = bill->tariff->coincident->pdata[i];
        for (guint j = 0; j < charge->peaks->len; j++) {
            wy_tick utc = g_array_index(charge->peaks, wy_system_peak, j).utc,
                    from = utc - bill->draw->period.start_utc;
            table = table ? table : wy_result_add_frame(result, "coincident_peaks", false);
            wy_frame_put_text(table, "charge", charge->name);
            wy_frame_put_text(table, "start", wy_time_text(utc).text);
            wy_frame_put(table, "site_kw", wy_billed_load_kw(bill->draw, from, from + charge->interval));
        }
    }
}

static char *subject_of(const char *key)
{
    return key ? g_strconcat("tariff ", key, NULL) : g_strdup("tariff");
}

void wy_report_tariff_notes(const wy_tariff *tariff, const char *key, wy_result *result)
{
    g_autofree char *subject = subject_of(key), *omitted = omitted_text(tariff);
    if (*omitted)
        wy_result_warn(result, "%s: the bill leaves out %s", subject, omitted);
    for (guint i = 0; i < tariff->notes->len; i++)
        wy_result_warn(result, "%s: %s", subject, (const char *)tariff->notes->pdata[i]);
}

static void warn_of_step(const wy_bill *bill, wy_result *result)
{
    const wy_tariff *tariff = bill->tariff;
    const wy_billed_load *draw = bill->draw;
    wy_tick window = wy_tariff_window(tariff), start = draw->period.start_utc;
    wy_tick local_start = start + wy_zone_offset(draw->period.zone, start);
    wy_label step = wy_billed_load_step(draw);
    wy_tick longest = WY_NEVER; /* of the file's own intervals, unless those are months or irregular */
    (void)wy_duration_parse(step.text, &longest, NULL);
    bool is_over_hourly = longest > WY_HOUR;
    if (bill->uses_demand && (is_over_hourly || longest > window))
        wy_result_warn(result,
                       "the load's step of %s is coarser than the demand window of %s, so it understates demand",
                       step.text, wy_duration_text(window).text);
    else if (bill->uses_demand && draw->step > WY_MINUTE && (window % draw->step || local_start % draw->step))
        wy_result_warn(result, "the load's steps of %s straddle the demand windows of %s, so it may understate demand",
                       step.text, wy_duration_text(window).text);
    if (is_over_hourly && (tariff->prices || wy_charges_are_timed(tariff->energy)))
        wy_result_warn(result,
                       "the price of energy changes within the load's step of %s, over which the load is taken "
                       "as steady",
                       step.text);
}

static void warn_of_energy(const wy_bill *bill, const char *subject, wy_result *result)
{
    const wy_tariff *tariff = bill->tariff;
    double most_kwh = 0, pace_kwh = 0; /* the second as if part months were whole */
    for (guint i = 0; i < bill->months->len; i++) {
        const wy_bill_month *month = &g_array_index(bill->months, wy_bill_month, i);
        most_kwh = fmax(most_kwh, month->kwh);
        pace_kwh = fmax(pace_kwh, month->kwh / month->share);
    }
    bool is_low = pace_kwh < tariff->least_kwh;
    if (is_low || most_kwh > tariff->most_kwh)
        wy_result_warn(result,
                       "%s: it is offered for %s %.0f kWh a month (peakkwhusage%s), and the load reaches %.0f kWh",
                       subject, is_low ? "at least" : "at most", is_low ? tariff->least_kwh : tariff->most_kwh,
                       is_low ? "min" : "max", is_low ? pace_kwh : most_kwh);
}

static void warn(const wy_bill *bill, const char *key, wy_result *result)
{
    const wy_tariff *tariff = bill->tariff;
    const wy_billed_load *draw = bill->draw;
    g_autofree char *subject = subject_of(key);
    wy_report_tariff_notes(tariff, key, result);
    warn_of_step(bill, result);
    if (tariff->ended_utc < draw->period.start_utc + draw->period.length - WY_DAY)
        wy_result_warn(result, "%s: the record ended on %.10s, before the load does; look for a newer one", subject,
                       wy_time_text(tariff->ended_utc).text);
    if (tariff->started_utc > draw->period.start_utc + WY_DAY)
        wy_result_mention(result, "%s: the record starts on %.10s, after the load does", subject,
                          wy_time_text(tariff->started_utc).text);
    warn_of_energy(bill, subject, result);
    if (bill->peak_kw < tariff->least_kw || bill->peak_kw > tariff->most_kw)
        wy_result_warn(result, "%s: it is offered for peaks of %s %g kW, and the load reaches %.0f kW", subject,
                       bill->peak_kw < tariff->least_kw ? "at least" : "at most",
                       bill->peak_kw < tariff->least_kw ? tariff->least_kw : tariff->most_kw, bill->peak_kw);
    if (isnan(bill->total))
        wy_result_warn(result, "the bill has no demand charges and no total: %s", draw->no_demand);
}

static void set_shared(const wy_bill *bill, wy_result *result)
{
    wy_result_set_text(result, bill->tariff->currency, "cost.currency");
    wy_result_set_text(result, bill->draw->covers, "cost.covers");
    wy_result_set(result, bill->kwh / 1000, "cost.billed_mwh");
}

void wy_report_bill(const wy_bill *bill, wy_result *result)
{
    declare(result, wy_cost_terms, bill->tariff->currency, NULL);
    set_costs(bill, COST, result);
    set_shared(bill, result);
    wy_frame *months = wy_result_add_frame(result, "cost_monthly", false);
    put_rows(bill, NULL, months, wy_result_add_frame(result, "cost_lines", false));
    report_peaks(bill, result);
    warn(bill, NULL, result);
}

void wy_report_bills(const wy_bill *const *bills, const char *const *keys, size_t count, wy_result *result)
{
    const char *currency = bills[0]->tariff->currency;
    declare(result, wy_cost_terms, currency, "tariffs.");
    declare(result, wy_cost_terms, currency, "cost.by_tariff.*.");
    declare(result, wy_cost_terms, currency, NULL);
    declare(result, wy_tariff_comparison_terms, currency, NULL);
    set_shared(bills[0], result);
    double cheapest = NAN;
    for (size_t i = 0; i < count; i++)
        cheapest = fmin(cheapest, bills[i]->total);

    wy_frame *tariffs = wy_result_add_frame(result, "tariffs", false);
    wy_frame *months = wy_result_add_frame(result, "cost_monthly", false);
    wy_frame *lines = wy_result_add_frame(result, "cost_lines", false);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *lead = g_strdup_printf("cost.by_tariff.%s.", keys[i]);
        set_costs(bills[i], lead, result);
        wy_frame_put_text(tariffs, "tariff", keys[i]);
        put_costs(tariffs, bills[i]->costs, bills[i]->total);
        wy_frame_put(tariffs, "per_mwh", bills[i]->kwh > 0 ? bills[i]->total / bills[i]->kwh * 1000 : NAN);
        wy_frame_put(tariffs, "above_cheapest", bills[i]->total - cheapest);
        put_rows(bills[i], keys[i], months, lines);
        warn(bills[i], keys[i], result);
    }
}
