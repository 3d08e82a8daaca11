/* A scenario's cost and emissions, from the code that bills a run. */
#include "core/series.h"
#include "facility/accounts/emissions/emissions.h"
#include "facility/accounts/tariff/figures.h"
#include "facility/audit/workbook/figures.h"

/* The facility's mean for each minute or, without a PUE, the IT load's. The caller frees it. */
static double *minutes_of(const wy_workbook *book, wy_case scenario, bool has_pue, GError **error)
{
    size_t count = (size_t)wy_steps(book->period.length, WY_MINUTE);
    double *kw = wy_series_new(count + 2, error);
    const wy_assumption *own_pue = wy_workbook_assumption(book, scenario, WY_INPUT_PUE);
    if (!kw)
        return NULL;
    for (guint i = 0; i < book->groups->len; i++)
        for (wy_span span = wy_spans_of(book, book->groups->pdata[i]); wy_span_next(&span);) {
            double level = wy_span_kw(&span, scenario) * (has_pue ? wy_span_pue(&span, own_pue) : 1);
            wy_edges_jump(kw, WY_MINUTE, span.from, level);
            wy_edges_jump(kw, WY_MINUTE, span.to, -level);
        }
    wy_edges_integrate(kw, WY_MINUTE, book->period.length);
    for (size_t i = 0; i < count; i++)
        kw[i] = MAX(kw[i], 0); /* rounding */
    return kw;
}

/* Whether the scenario differs from base only in rates and factors. */
static bool has_base_load(const wy_workbook *book, wy_case scenario)
{
    for (guint i = 0; scenario != WY_BASE_CASE && i < book->assumptions->len; i++) {
        const wy_assumption *row = book->assumptions->pdata[i];
        if (row->scenario == scenario &&
            (row->name == WY_INPUT_PUE || row->name == WY_INPUT_FACILITY_PEAK_KW || row->name >= WY_INPUT_QUANTITY))
            return false;
    }
    return scenario != WY_NAMEPLATE_CASE;
}

static void report_emissions(const wy_workbook *book, wy_case scenario, const wy_billed_load *draw, wy_result *result)
{
    const wy_assumption *row = wy_workbook_assumption(book, scenario, WY_INPUT_EMISSION_FACTOR);
    bool is_stated = row && !isnan(row->number);
    g_autofree char *basis =
        is_stated ? g_strdup_printf("%s, %s, %s", wy_citation_place(&row->cite).text,
                                    wy_evidence_names[row->cite.label], *row->cite.date ? row->cite.date : "undated")
                  : NULL;
    wy_grid_factors grid = {.kg_per_mwh = is_stated ? row->number : NAN,
                            .basis = basis,
                            .residual_kg_per_mwh = wy_workbook_number(book, scenario, WY_INPUT_MARKET_FACTOR)};
    if (is_stated || !isnan(grid.residual_kg_per_mwh))
        wy_report_emissions(&grid, draw, result);
    if (!is_stated)
        wy_result_set_absent(result, "scenario.csv has no emission_factor", "emissions.location_t");
    if (isnan(grid.residual_kg_per_mwh))
        wy_result_set_absent(result, "scenario.csv has no market_emission_factor", "emissions.market_t");
}

bool wy_report_charges(const wy_workbook *book, wy_case scenario, const wy_plan_totals *totals, wy_result *result,
                       GError **error)
{
    wy_result_declare(result, wy_cost_terms);
    wy_result_declare(result, wy_emission_terms);
    g_autofree char *no_energy = isnan(totals->it_mwh) ? wy_plan_why_absent(totals) : NULL;
    const char *no_bill = no_energy ? no_energy : wy_why_no_bill(book, scenario);
    if (no_bill) {
        wy_result_set_absent(result, no_bill, "cost.energy");
        wy_result_set_absent(result, no_bill, "cost.total");
    }
    if (no_energy) {
        wy_result_set_absent(result, no_energy, "emissions.location_t");
        wy_result_set_absent(result, no_energy, "emissions.market_t");
        return true;
    }
    bool has_pue = !isnan(totals->facility_mwh);
    g_autofree double *kw = minutes_of(book, scenario, has_pue, error);
    if (!kw)
        return false;
    wy_billed_load draw = {book->period,
                           WY_MINUTE,
                           kw,
                           .energy_gain = 1,
                           .overhead_kw = NAN,
                           .no_demand = "the facility's peak is unknown; state peak_facility_kw in scenario.csv",
                           .covers = has_pue ? "the facility, by a stated PUE" : "IT only"};
    if (!no_bill)
        wy_report_rates(book, scenario, &draw, has_base_load(book, scenario), result);
    report_emissions(book, scenario, &draw, result);
    if (!has_pue && (!no_bill || wy_result_figure(result, "emissions.covers")))
        wy_result_warn(result, "there is no PUE, so cost and emissions cover IT only");
    return true;
}
