#include "sim/reference.h"

#include "facility/accounts/emissions/emissions.h"
#include "facility/accounts/estimate.h"
#include "facility/accounts/tariff/figures.h"
#include "facility/accounts/tariff/shares.h"
#include "facility/audit/meter_plan/plan.h"
#include "facility/audit/meters/audit.h"
#include "facility/audit/workbook/workbook.h"
#include "facility/grid/figures.h"
#include "facility/grid/record.h"
#include "facility/load/excess.h"
#include "facility/load/figures.h"
#include "facility/load/measured.h"
#include "facility/load/parts.h"
#include "facility/plant/figures.h"
#include "facility/storage/figures.h"
#include "output/stored/utility.h"
#include "scheduler/arrivals.h"
#include "scheduler/control/steps.h"
#include "scheduler/figures/shortages.h"
#include "scheduler/running/failures.h"
#include "scheduler/serving/figures.h"
#include "scheduler/trace_figures.h"
#include "sim/run/budget.h"
#include "sim/run/efficiency.h"
#include "sim/run/listed_jobs.h"
#include "sim/scenario/budget/windows.h"
#include "sim/scenario/calibration.h"
#include "sim/scenario/facility/outdoors.h"
#include "sim/scenario/fleet_totals.h"
#include "sim/scenario/hardware/expand.h"
#include "sim/scenario/hardware/limit_keys.h"
#include "sim/scenario/jobs/jobs.h"
#include "sim/scenario/jobs/log_figures.h"
#include "sim/scenario/other_it.h"
#include "sim/scenario/period.h"
#include "sim/scenario/settings.h"
#include "sim/studies/calibrate/figures.h"
#include "sim/studies/size/size.h"
#include "sim/studies/sweep/sweep.h"
#include "sim/studies/uncertainty/uncertainty.h"

/* Every table of terms that a run declares, under the heading that the page gives it. */
static const struct {
    const char *heading;
    const wy_term *terms;
} term_tables[] = {
    {"IT power and energy", wy_power_terms},
    {"IT power and energy", wy_measured_terms},
    {"Peaks, ramps and swings", wy_peak_terms},
    {"Peaks, ramps and swings", wy_drop_terms},
    {"Peaks, ramps and swings", wy_spectrum_terms},
    {"Utilization and duty", wy_use_terms},
    {"Jobs", wy_job_stats_terms},
    {"Jobs", wy_job_group_terms},
    {"Jobs", wy_demand_terms},
    {"Jobs", wy_log_terms},
    {"Tenants, work and failures", wy_work_terms},
    {"Tenants, work and failures", wy_efficiency_terms},
    {"Tenants, work and failures", wy_listed_job_terms},
    {"Tenants, work and failures", wy_failure_terms},
    {"Tenants, work and failures", wy_part_terms},
    {"Tenants, work and failures", wy_share_terms},
    {"Limits, overbooking and the power budget", wy_arrival_terms},
    {"Limits, overbooking and the power budget", wy_shortage_terms},
    {"Limits, overbooking and the power budget", wy_step_terms},
    {"Limits, overbooking and the power budget", wy_excess_terms},
    {"Limits, overbooking and the power budget", wy_window_terms},
    {"Limits, overbooking and the power budget", wy_budget_event_terms},
    {"Serving", wy_serving_terms},
    {"The facility", wy_facility_terms},
    {"The facility", wy_plant_terms},
    {"The facility", wy_weather_terms},
    {"Storage", wy_storage_terms},
    {"At the utility meter", wy_grid_terms},
    {"At the utility meter", wy_record_terms},
    {"At the utility meter", wy_contract_terms},
    {"At the utility meter", wy_rule_terms},
    {"Meters", wy_meter_plan_terms},
    {"The bill", wy_cost_terms},
    {"Emissions", wy_emission_terms},
    {"Series", wy_load_series_terms},
    {"Series", wy_plant_series_terms},
    {"Series", wy_grid_series_terms},
    {"Series", wy_serving_series_terms},
    {"What was simulated", wy_period_terms},
    {"What was simulated", wy_pool_terms},
    {"What was simulated", wy_hardware_terms},
    {"What was simulated", wy_limit_terms},
    {"What was simulated", wy_other_it_terms},
    {"What was simulated", wy_trace_terms},
    {"Sweeps", wy_sweep_terms},
    {"Uncertainty", wy_uncertainty_terms},
    {"Sizing", wy_size_terms},
    {"Calibration", wy_fit_terms},
    {"Calibration", wy_calibration_terms},
    {"Calibration", wy_judgement_terms},
    {"Calibration", wy_residual_terms},
    {"Workbooks", wy_workbook_terms},
    {"Workbooks", wy_breakdown_terms},
    {"Workbooks", wy_sensitivity_terms},
    {"Workbooks", wy_actual_terms},
    {"Workbooks", wy_gap_terms},
    {"Estimates", wy_estimate_terms},
    {"Load data for the utility", wy_utility_terms},
    {"Checks of real meters", wy_audit_terms},
    {"Provenance", wy_result_terms},
    {"Provenance", wy_site_terms},
};

static const wy_term terms[] = {
    {"keys", "", "Scenario keys",
     "NAME stands for a name of your choice (letters, digits, `_` and `-`), and N for an item of a list, from 0. Paths "
     "are relative to the scenario file, or to the working directory when given with `--set`."},
    {"figures", "", "Figures, series and tables",
     "NAME stands for a window, a pool, a workload or the like. A unit of 1 is a fraction or a ratio. A figure that "
     "cannot be given is left out, with its reason under `absent`."},
    {"*.section", "", "Section", ""},
    {"*.name", "", "Name", ""},
    {"*.takes", "", "Takes", ""},
    {"*.default", "", "Default", ""},
    {"*.unit", "", "Unit", ""},
    {"*.help", "", "Meaning", ""},
    {0},
};

static void append_range(GString *text, const wy_key *key)
{
    if (key->type == WY_KEY_DURATION && key->max > 0 && key->max < WY_LONGEST)
        g_string_append_printf(text, ", at most %s", wy_duration_text((wy_tick)key->max).text);
    else if (key->type != WY_KEY_DURATION && key->max > 0)
        g_string_append_printf(text, ", %g to %g", key->min, key->max);
    if (key->unit)
        g_string_append_printf(text, "%s %s", key->max > 0 ? "" : " of", key->unit);
}

static char *describe_values(const wy_key *key)
{
    static const char *const types[] = {
        [WY_KEY_INTEGER] = "integer",   [WY_KEY_NUMBER] = "number",      [WY_KEY_FRACTION] = "fraction",
        [WY_KEY_DURATION] = "duration", [WY_KEY_FLAG] = "true or false", [WY_KEY_CHOICE] = "one",
        [WY_KEY_TEXT] = "text",         [WY_KEY_PATH] = "path",          [WY_KEY_SECTION] = "map",
        [WY_KEY_ZONE] = "text",         [WY_KEY_ANY] = "see the meaning"};
    static const char *const shapes[] = {[WY_ONE] = "", [WY_LIST_OF] = "list: ", [WY_MAP_OF] = "by NAME: "};
    GString *text = g_string_new(shapes[key->shape]);
    g_string_append(text, types[key->type]);
    for (size_t i = 0; key->choices && key->choices[i]; i++)
        g_string_append_printf(text, "%s `%s`", i ? "," : (key->type == WY_KEY_CHOICE ? " of" : ", or"),
                               key->choices[i]);
    append_range(text, key);
    if (key->section && key->section->shorthand)
        g_string_append_printf(text, ", or just its `%s`", key->section->shorthand);
    if (key->section && key->section->list_shorthand)
        g_string_append_printf(text, " or `%s`", key->section->list_shorthand);
    return g_string_free(text, FALSE);
}

static char *describe_key(const wy_section *section, const wy_key *key)
{
    GString *help = g_string_new(key->help);
    const char *lead = " It excludes";
    for (wy_key_walk other = {section->keys}; key->alternative && wy_keys_next(&other);)
        if (other.key != key && other.key->alternative == key->alternative) {
            g_string_append_printf(help, "%s `%s`", lead, other.key->name);
            lead = ",";
        }
    return g_string_free(g_string_append(help, *lead == ',' ? "." : ""), FALSE);
}

static void add_key(wy_frame *table, const char *heading, const char *path, const wy_section *section,
                    const wy_key *key)
{
    g_autofree char *takes = describe_values(key), *help = describe_key(section, key);
    const char *fallback = key->fallback && key->type != WY_KEY_SECTION ? key->fallback : "";
    wy_frame_put_text(table, "section", heading);
    wy_frame_put_text(table, "name", path);
    wy_frame_put_text(table, "takes", takes);
    wy_frame_put_text(table, "default", key->required ? "required" : fallback);
    wy_frame_put_text(table, "help", help);
}

static void add_keys_below(wy_frame *table, const char *heading, const char *path, const wy_key *parent)
{
    static const char *const items[] = {[WY_ONE] = ".", [WY_LIST_OF] = ".N.", [WY_MAP_OF] = ".NAME."};
    if (!parent->section)
        return;
    for (wy_key_walk walk = {parent->section->keys}; wy_keys_next(&walk);) {
        const wy_key *key = walk.key;
        g_autofree char *own_path = g_strconcat(path, items[parent->shape], key->name, NULL);
        add_key(table, heading, own_path, parent->section, key);
        add_keys_below(table, heading, own_path, key);
    }
}

wy_result *wy_key_reference(void)
{
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    wy_frame *table = wy_result_add_frame(result, "keys", false);
    for (const wy_key *key = wy_settings_section.keys; key->name; key++)
        add_key(table, "Top level", key->name, &wy_settings_section, key);
    for (const wy_key *key = wy_settings_section.keys; key->name; key++)
        add_keys_below(table, key->name, key->name, key);
    return result;
}

wy_result *wy_figure_reference(void)
{
    wy_result *result = wy_result_new();
    wy_result_declare(result, terms);
    wy_frame *table = wy_result_add_frame(result, "figures", false);
    for (size_t i = 0; i < G_N_ELEMENTS(term_tables); i++) {
        for (const wy_term *term = term_tables[i].terms; term->name; term++) {
            g_autoptr(GString) name = g_string_new(term->name);
            g_string_replace(name, "*", "NAME", 0);
            wy_frame_put_text(table, "section", term_tables[i].heading);
            wy_frame_put_text(table, "name", name->str);
            wy_frame_put_text(table, "unit", term->unit);
            wy_frame_put_text(table, "help", term->help);
        }
    }
    return result;
}

static void append_heading(GString *page, const wy_frame *table, const char *heading)
{
    g_string_append_printf(page, "\n## %s\n\n|", heading);
    for (guint i = 1; i < table->columns->len; i++)
        g_string_append_printf(page, " %s |", ((const wy_column *)table->columns->pdata[i])->term.label);
    g_string_append(page, "\n|");
    for (guint i = 1; i < table->columns->len; i++)
        g_string_append(page, "---|");
    g_string_append_c(page, '\n');
}

char *wy_reference_page(const wy_result *reference, G_GNUC_UNUSED bool styled)
{
    const wy_frame *table = reference->frames->pdata[0];
    const GPtrArray *headings = wy_frame_column(table, "section")->texts;
    GString *page = g_string_new(NULL);
    g_string_printf(page, "# %s\n\n`wattyear reference %s` writes this page.\n%s\n", table->term.label,
                    table->term.name, table->term.help);
    for (size_t row = 0; row < wy_frame_rows(table); row++) {
        if (!row || !g_str_equal(headings->pdata[row], headings->pdata[row - 1]))
            append_heading(page, table, headings->pdata[row]);
        for (guint i = 1; i < table->columns->len; i++) {
            const char *cell = ((const wy_column *)table->columns->pdata[i])->texts->pdata[row];
            g_string_append_printf(page, i == 1 ? "| `%s` |" : " %s |", cell);
        }
        g_string_append_c(page, '\n');
    }
    return g_string_free(page, FALSE);
}
