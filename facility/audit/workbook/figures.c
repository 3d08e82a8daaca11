/* The site's figures in each scenario, side by side. Those of the base scenario have a run's names. */
#include "facility/audit/workbook/figures.h"

#include "core/result_parts.h"
#include "facility/load/figures.h"
#include "facility/plant/figures.h"

const wy_term wy_workbook_terms[] = {
    {"it.energy_mwh", "MWh", "IT energy", "In a workbook: of every phase, while its group has equipment in service."},
    {"it.known_mwh", "MWh", "Known IT energy", "Where a blank leaves it.energy_mwh absent: the part that is known."},
    {"it.peak_kw", "kW", "Peak IT power",
     "In a workbook: the highest sum over the groups at one time, of each phase's power or its peak_kw."},
    {"it.peak_time", "", "Time of the IT peak", "When a workbook first reaches it."},
    {"it.boundary", "", "Boundary", "In a workbook: it_boundary of scenario.csv."},
    {"facility.peak_kw", "kW", "Peak facility power", "In a workbook: as supplied in scenario.csv."},
    {"facility.boundary_id", "", "Facility boundary", "The boundary of a workbook and of its PUE."},
    {"*.by_scenario.*.*", "", "", "The same figure in the nameplate, low, base or high scenario."},
    {"scenarios", "", "Scenarios",
     "Table: a row for each scenario, and a column for each figure that has by_scenario."},
    {"scenarios.scenario", "", "Scenario", "nameplate, low, base or high."},
    {0},
};

static const char *const compared[][2] = {
    {"it", "energy_mwh"},        {"it", "peak_kw"},         {"facility", "energy_mwh"}, {"facility", "overhead_mwh"},
    {"facility", "pue"},         {"facility", "peak_kw"},   {"cost", "energy"},         {"cost", "total"},
    {"emissions", "location_t"}, {"emissions", "market_t"},
};

static wy_citation unknown_row(const wy_span *span, wy_case scenario)
{
    const wy_assumption *quantity =
        wy_scoped_assumption(span->book, scenario, WY_INPUT_QUANTITY, span->group->title.text, "");
    if (quantity && isnan(quantity->number))
        return quantity->cite;
    if (!isnan(span->rated_kw))
        return span->phase->cite;
    for (guint i = 0;; i++) {
        const wy_asset *asset = span->book->assets->pdata[i];
        if (asset->group == span->group && isnan(asset->rated_kw) && asset->from < span->to && asset->to > span->from)
            return asset->cite;
    }
}

static wy_plan_totals totals_of(const wy_workbook *book, wy_case scenario)
{
    wy_plan_totals totals = {0};
    const wy_assumption *own_pue = wy_workbook_assumption(book, scenario, WY_INPUT_PUE);
    g_autoptr(GArray) changes = wy_changes_new();
    for (guint i = 0; i < book->groups->len; i++) {
        int64_t level = 0;
        for (wy_span span = wy_spans_of(book, book->groups->pdata[i]); wy_span_next(&span);) {
            double mwh = wy_span_mwh(&span, wy_span_kw(&span, scenario));
            if (isnan(mwh) && !totals.unknown.line)
                totals.unknown = unknown_row(&span, scenario);
            totals.it_mwh += mwh;
            totals.facility_mwh += mwh * wy_span_pue(&span, own_pue);
            totals.known_mwh += isnan(mwh) ? 0 : mwh;
            int64_t milliwatts = isnan(mwh) ? 0 : llround(wy_span_peak_kw(&span, scenario) * 1e6);
            if (milliwatts != level)
                wy_changes_add(changes, span.from, milliwatts - level);
            level = milliwatts;
        }
    }
    totals.peak_milliwatts = wy_stairs_new(0, changes);
    return totals;
}

static void totals_clear(wy_plan_totals *totals)
{
    wy_stairs_clear(&totals->peak_milliwatts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_plan_totals, totals_clear)

char *wy_plan_why_absent(const wy_plan_totals *totals)
{
    return isnan(totals->it_mwh)
               ? g_strdup_printf("%s leaves a power unknown", wy_citation_place(&totals->unknown).text)
               : g_strdup("there is no PUE for the whole period; state one in pue.csv");
}

double wy_supplied_peak_kw(const wy_workbook *book, wy_case scenario)
{
    const wy_assumption *row = wy_workbook_assumption(book, scenario, WY_INPUT_FACILITY_PEAK_KW);
    return row && row->scenario == scenario ? row->number : NAN;
}

static double peak_kw_of(const wy_workbook *book, const wy_plan_totals *totals)
{
    return isnan(totals->it_mwh) ? NAN : (double)wy_stairs_most(&totals->peak_milliwatts, 0, book->period.length) / 1e6;
}

static void report_it(const wy_workbook *book, const wy_plan_totals *totals, const wy_plan_totals *nameplate,
                      wy_result *result)
{
    g_autofree char *lack = wy_plan_why_absent(totals), *no_rating = wy_plan_why_absent(nameplate);
    const char *no_ratio = isnan(nameplate->it_mwh) ? no_rating : "no equipment with a maximum is in service";
    no_ratio = isnan(totals->it_mwh) ? lack : no_ratio;
    double hours = wy_hours(book->period.length), peak_kw = peak_kw_of(book, totals);
    wy_result_set_or(result, totals->it_mwh, lack, "it.energy_mwh");
    wy_result_set_or(result, nameplate->it_mwh, no_rating, "it.nameplate_mwh");
    wy_result_set_or(result, totals->it_mwh * 1000 / hours, lack, "it.mean_kw");
    wy_result_set_or(result, peak_kw, lack, "it.peak_kw");
    wy_result_set_or(result, nameplate->it_mwh * 1000 / hours, no_rating, "it.rated_kw");
    wy_result_set_or(result, peak_kw_of(book, nameplate), no_rating, "it.peak_rated_kw");
    wy_result_set_or(result, totals->it_mwh / nameplate->it_mwh, no_ratio, "it.capacity_factor");
    wy_result_set_or(result, peak_kw / peak_kw_of(book, nameplate), no_ratio, "it.peak_factor");
    const char *boundary = wy_workbook_text(book, WY_INPUT_IT_BOUNDARY, NULL);
    if (boundary)
        wy_result_set_text(result, boundary, "it.boundary");
    else
        wy_result_set_absent(result, "scenario.csv does not state it_boundary", "it.boundary");
    if (isnan(totals->it_mwh)) {
        wy_result_set(result, totals->known_mwh, "it.known_mwh");
        return;
    }
    const wy_stair *peak = totals->peak_milliwatts.stairs;
    while ((double)peak->amount / 1e6 < peak_kw)
        peak++;
    wy_result_set_text(result, wy_workbook_time(book, MAX(peak->from, 0)).text, "it.peak_time");
}

static void report_facility(const wy_workbook *book, wy_case scenario, const wy_plan_totals *totals, wy_result *result)
{
    static const char *const energies[] = {"energy_mwh", "overhead_mwh", "mean_kw", "pue", "dcie"};
    g_autofree char *lack = wy_plan_why_absent(totals);
    if (!isnan(totals->facility_mwh)) {
        wy_result_set_text(result, "stated PUE", "facility.origin");
        wy_report_facility_energy(&book->period, book->period.length, totals->it_mwh, totals->facility_mwh,
                                  totals->facility_mwh / totals->it_mwh, result);
    }
    for (size_t i = 0; isnan(totals->facility_mwh) && i < G_N_ELEMENTS(energies); i++)
        wy_result_set_absent(result, lack, "facility.%s", energies[i]);
    wy_result_set_text(result, wy_workbook_text(book, WY_INPUT_BOUNDARY, "site"), "facility.boundary_id");

    const char *no_peak = "a PUE is a ratio of energies and gives no peak; state peak_facility_kw in scenario.csv";
    double peak_kw = wy_supplied_peak_kw(book, scenario);
    double contract_kw = wy_workbook_number(book, scenario, WY_INPUT_CONTRACT_KW);
    wy_result_set_or(result, peak_kw, no_peak, "facility.peak_kw");
    if (!isnan(contract_kw)) {
        wy_result_set(result, contract_kw, "facility.limits.contract.capacity_kw");
        wy_result_set_or(result, contract_kw - peak_kw, no_peak, "facility.limits.contract.headroom_kw");
    }
    if (isnan(peak_kw))
        return;
    wy_citation row = wy_workbook_assumption(book, scenario, WY_INPUT_FACILITY_PEAK_KW)->cite;
    double least_kw = fmax(peak_kw_of(book, totals), wy_result_number(result, "facility.mean_kw"));
    if (peak_kw < least_kw * (1 - 1e-9))
        wy_warn_of_row(result, book, row, "peak_facility_kw is below the %.0f kW that the plan implies", least_kw);
    if (peak_kw > contract_kw)
        wy_warn_of_row(result, book, row, "peak_facility_kw is above the contract's %g kW", contract_kw);
}

static void declare_terms(wy_result *result)
{
    wy_result_declare(result, wy_power_terms);
    wy_result_declare(result, wy_facility_terms);
    wy_result_declare(result, wy_workbook_terms);
}

/* Copies the compared figures of one scenario's result into a row of the table, and under by_scenario. */
static void compare(const wy_result *own, const wy_result *base, const char *scenario, wy_frame *table)
{
    wy_result *result = table->owner;
    g_autofree char *unstated = g_strdup_printf("scenario.csv has no row for %s", scenario);
    wy_frame_put_text(table, "scenario", scenario);
    for (size_t i = 0; i < G_N_ELEMENTS(compared); i++) {
        g_autofree char *name = g_strjoin(".", compared[i][0], compared[i][1], NULL);
        const wy_figure *figure = own ? wy_result_figure(own, name) : NULL, *like = wy_result_figure(base, name);
        g_autofree char *label = g_strdup_printf("%s, %s", like->term.label, scenario);
        g_autofree char *own_name = g_strjoin(".", compared[i][0], "by_scenario", scenario, compared[i][1], NULL);
        g_autofree char *column = g_strconcat("scenarios.", name, NULL);
        wy_result_declare_copy(result, &(wy_term){own_name, like->term.unit, label, like->term.help});
        wy_result_declare_copy(result, &(wy_term){column, like->term.unit, like->term.label, like->term.help});
        wy_result_set_or(result, figure ? figure->number : NAN, figure ? figure->text : unstated, "%s", own_name);
        wy_frame_put(table, name, figure ? figure->number : NAN);
    }
}

static void pass_on_warnings(const wy_result *other, const wy_result *base, const char *scenario, wy_result *result)
{
    g_autofree char *prefix = g_strdup_printf("in the %s scenario, ", scenario);
    wy_result_copy_new_warnings(result, other, base, prefix);
}

/* The usual cause is 20% written for 120%, or a load factor that is applied to every phase. */
static void check_order(const wy_result *own, const wy_result *base, wy_case scenario, wy_result *result)
{
    static const char *const names[] = {"it.energy_mwh", "cost.energy"};
    double sign = scenario == WY_HIGH_CASE ? 1 : -1;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        double value = wy_result_number(own, names[i]), like = wy_result_number(base, names[i]);
        if (sign * (like - value) > 1e-9 * fabs(like)) {
            wy_result_warn(result, "the %s scenario's %s is %s that of base; check its rows in scenario.csv",
                           wy_case_names[scenario], names[i], sign > 0 ? "below" : "above");
            return;
        }
    }
}

static wy_result *scenario_result(const wy_workbook *book, wy_case scenario, const wy_plan_totals *totals,
                                  const wy_plan_totals *nameplate, GError **error)
{
    g_autoptr(wy_result) result = wy_result_new();
    declare_terms(result);
    report_it(book, totals, nameplate, result);
    report_facility(book, scenario, totals, result);
    return wy_report_charges(book, scenario, totals, result, error) ? g_steal_pointer(&result) : NULL;
}

bool wy_workbook_report(const wy_workbook *book, wy_workbook_steps steps, wy_result *result, GError **error)
{
    g_auto(wy_plan_totals) nameplate = totals_of(book, WY_NAMEPLATE_CASE);
    g_auto(wy_plan_totals) base_totals = totals_of(book, WY_BASE_CASE);
    g_autoptr(wy_result) base = scenario_result(book, WY_BASE_CASE, &base_totals, &nameplate, error);
    if (!base)
        return false;
    declare_terms(result);
    wy_result_absorb(result, book->notes);
    wy_result_absorb(result, base);

    wy_frame *table = wy_result_add_frame(result, "scenarios", false);
    for (int scenario = 0; scenario < WY_CASES; scenario++) {
        g_autoptr(wy_result) own = NULL;
        if (book->has_case[scenario] && scenario != WY_BASE_CASE) {
            g_auto(wy_plan_totals) totals = totals_of(book, scenario);
            if (!(own = scenario_result(book, scenario, &totals, &nameplate, error)))
                return false;
        }
        compare(scenario == WY_BASE_CASE ? base : own, base, wy_case_names[scenario], table);
        if (own && scenario != WY_NAMEPLATE_CASE) {
            pass_on_warnings(own, base, wy_case_names[scenario], result);
            check_order(own, base, scenario, result);
        }
    }
    wy_report_breakdowns(book, &base_totals, result);
    wy_report_sensitivity(book, &base_totals, steps, result);
    wy_report_actuals(book, result);
    wy_report_gaps(book, result);
    return true;
}
