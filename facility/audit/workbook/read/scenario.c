/* scenario.csv: the period, and the inputs in which the low, base and high scenarios differ. */
#include <inttypes.h>

#include "core/format_number.h"
#include "core/names.h"
#include "core/units.h"
#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"
#include "readers/series/quantity.h"
#include "workloads/traces/trace.h"

const char *const wy_case_names[] = {"nameplate", "low", "base", "high", NULL};
const char *const wy_input_names[] = {"period_start",        "period_end",         "timezone",
                                      "boundary_id",         "it_boundary",        "currency",
                                      "period_hours",        "contract_kw",        "pue",
                                      "peak_facility_kw",    "emission_factor",    "market_emission_factor",
                                      "energy_rate_per_kwh", "demand_rate_per_kw", "quantity",
                                      "load_factor",         "average_kw",         NULL};

static char *key_of(wy_case scenario, wy_input_name name, const char *group, const char *phase)
{
    g_autofree char *key = g_strdup_printf("%d %d %s\x1f%s", scenario, name, group, phase);
    return wy_folded(key);
}

wy_assumption *wy_scoped_assumption(const wy_workbook *book, wy_case scenario, wy_input_name name, const char *group,
                                    const char *phase)
{
    const char *scopes[][2] = {{group, phase}, {"", phase}, {group, ""}, {"", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        g_autofree char *key = key_of(scenario, name, scopes[i][0], scopes[i][1]);
        wy_assumption *found = g_hash_table_lookup(book->assumptions_by_key, key);
        if (found)
            return found;
    }
    return scenario == WY_BASE_CASE ? NULL : wy_scoped_assumption(book, WY_BASE_CASE, name, group, phase);
}

wy_assumption *wy_workbook_assumption(const wy_workbook *book, wy_case scenario, wy_input_name name)
{
    return wy_scoped_assumption(book, scenario, name, "", "");
}

double wy_workbook_number(const wy_workbook *book, wy_case scenario, wy_input_name name)
{
    const wy_assumption *row = wy_workbook_assumption(book, scenario, name);
    return row ? row->number : NAN;
}

const char *wy_workbook_text(const wy_workbook *book, wy_input_name name, const char *fallback)
{
    const wy_assumption *row = wy_workbook_assumption(book, WY_BASE_CASE, name);
    return row && *row->text ? row->text : fallback;
}

static bool is_percent(const char *unit)
{
    return wy_column_among(WY_NAMES("%", "percent", "per cent", "pct"), unit) >= 0;
}

static bool is_in_percent(wy_sheet *sheet)
{
    return is_percent(wy_cell_text(sheet, "unit")) || g_str_has_suffix(wy_cell_text(sheet, "value"), "%");
}

static bool changes_base(int name)
{
    return name >= WY_INPUT_ENERGY_RATE && name <= WY_INPUT_QUANTITY;
}

/* The value times `scale`, which is NAN if the unit is not one of `units`. */
static double read_scaled(wy_sheet *sheet, double most, double scale, const char *units)
{
    if (isnan(scale) && !wy_cell_is_blank(sheet, "value"))
        wy_reject(sheet->book, wy_sheet_row(sheet), "the unit \"%s\" does not fit this input; write %s",
                  wy_excerpt_of(wy_cell_text(sheet, "unit")).text, units);
    return wy_cell_number(sheet, "value", 0, most / scale) * scale;
}

static double read_share_of_base(wy_sheet *sheet)
{
    if (!strpbrk(wy_cell_text(sheet, "value"), "+-") || wy_cell_is_blank(sheet, "value"))
        return wy_cell_fraction(sheet, "value", true, WY_MOST_SCALE);
    wy_reject_cell(sheet, "value", "is read as a share of base, not as a change; write 120%% for a fifth more");
    return NAN;
}

static double read_number(wy_sheet *sheet, wy_input_name name)
{
    if (changes_base(name) && is_in_percent(sheet))
        return read_share_of_base(sheet);
    const char *unit = wy_cell_text(sheet, "unit");
    switch (name) {
    case WY_INPUT_HOURS:
        return read_scaled(sheet, wy_hours(WY_LONGEST), *unit ? wy_time_unit_s(unit) / 3600 : 1, "h");
    case WY_INPUT_CONTRACT_KW:
    case WY_INPUT_FACILITY_PEAK_KW:
    case WY_INPUT_AVERAGE_KW:
        return read_scaled(sheet, WY_MOST_KW, *unit ? wy_power_unit_w(unit) / 1000 : 1, "kW or MW");
    case WY_INPUT_PUE:
        return wy_cell_number(sheet, "value", 0, 100);
    case WY_INPUT_EMISSION_FACTOR:
    case WY_INPUT_MARKET_FACTOR: {
        const wy_unit *factor_unit = wy_unit_within(&wy_emission_factor, unit);
        return read_scaled(sheet, 1e4, factor_unit ? factor_unit->size : NAN, "kg/MWh, g/kWh or lb/MWh");
    }
    case WY_INPUT_LOAD_FACTOR:
        return wy_cell_fraction(sheet, "value", is_percent(unit), 1);
    case WY_INPUT_ENERGY_RATE: {
        const wy_unit *price_unit = wy_unit_within(&wy_price, unit);
        return read_scaled(sheet, 1e6, price_unit ? price_unit->size : *unit ? NAN : 1, "/kWh, /MWh, cents/kWh or %");
    }
    case WY_INPUT_DEMAND_RATE: {
        bool fits = !*unit || g_regex_match_simple("(/|per) *kW([ /-]*mo(nth)?)?$", unit, G_REGEX_CASELESS, 0);
        return read_scaled(sheet, 1e9, fits ? 1 : NAN, "/kW or %");
    }
    case WY_INPUT_QUANTITY:
        return wy_cell_number(sheet, "value", 0, 1e9);
    default:
        return NAN;
    }
}

/* A planner may keep other assumptions here. They are checked as far as they can be, and change no figure. */
static void pass_over(wy_sheet *sheet, const char *name)
{
    g_autofree char *hint = wy_name_hint(name, wy_input_names);
    wy_warn_of_row(sheet->book->notes, sheet->book, wy_sheet_row(sheet), "the input \"%s\" is not used; %s",
                   wy_excerpt_of(name).text, hint);
    if (is_in_percent(sheet))
        wy_cell_fraction(sheet, "value", true, 1);
}

static void add_assumption(wy_workbook *book, const wy_assumption *row)
{
    const char *name = wy_input_names[row->name];
    g_autofree char *key = key_of(row->scenario, row->name, row->group, row->phase);
    const wy_assumption *earlier = g_hash_table_lookup(book->assumptions_by_key, key);
    if (earlier) {
        wy_reject(book, row->cite, "%s is on row %" PRId64 " too; keep one of them", name, earlier->cite.line);
    } else if (row->name < WY_INPUT_PUE && row->scenario != WY_BASE_CASE) {
        wy_reject(book, row->cite, "%s is the same in every scenario; state it for base alone", name);
    } else if (changes_base(row->name) && row->scenario == WY_BASE_CASE) {
        wy_reject(book, row->cite, "base takes its %s from %s; state it there, and here only for low or high", name,
                  wy_workbook_file_names[row->name == WY_INPUT_QUANTITY ? WY_INVENTORY_FILE : WY_TARIFF_FILE]);
    } else if (row->name == WY_INPUT_QUANTITY && *row->phase) {
        wy_reject(book, row->cite, "quantity is for the whole period; leave phase blank");
    } else if (row->name < WY_INPUT_QUANTITY && (*row->group || *row->phase)) {
        wy_reject(book, row->cite, "%s is for the whole site; leave asset_group and phase blank", name);
    } else {
        wy_assumption *kept = g_memdup2(row, sizeof *row);
        g_ptr_array_add(book->assumptions, kept);
        g_hash_table_insert(book->assumptions_by_key, g_steal_pointer(&key), kept);
        book->has_case[row->scenario] = true;
    }
}

/* What else is wrong with a workbook of a later format is not worth telling. */
static void read_format(wy_sheet *sheet)
{
    g_autoptr(GError) error = NULL;
    if (wy_format_is_known("workbook", wy_cell_number(sheet, "value", 1, G_MAXINT), WY_INPUT_FORMAT, &error))
        return;
    g_ptr_array_set_size(sheet->book->problems, 0);
    sheet->book->problem_counts[WY_SCENARIO_FILE] = 0;
    wy_reject(sheet->book, wy_sheet_row(sheet), "%s", error->message);
    sheet->book->has_later_format = true;
}

static void read_row(wy_sheet *sheet)
{
    if (!wy_cell_require(sheet, "scenario") || !wy_cell_require(sheet, "input_name"))
        return;
    if (wy_column_among(WY_NAMES("format"), wy_cell_text(sheet, "input_name")) == 0) {
        read_format(sheet);
        return;
    }
    if (wy_column_among(WY_NAMES("warning"), wy_cell_text(sheet, "input_name")) == 0) {
        g_autofree char *text = g_strconcat("in the run: ", wy_cell_text(sheet, "value"), NULL);
        bool is_minor = g_str_equal(wy_cell_text(sheet, "unit"), wy_rank_names[WY_WORTH_KNOWING]);
        wy_result_add_warning(sheet->book->notes, is_minor ? WY_WORTH_KNOWING : WY_CHANGES_ANSWER, text);
        return;
    }
    int scenario = wy_cell_choice(sheet, "scenario", wy_case_names + WY_LOW_CASE, WY_CASES - WY_LOW_CASE);
    int name = wy_column_among(wy_input_names, wy_cell_text(sheet, "input_name"));
    if (name < 0)
        pass_over(sheet, wy_cell_text(sheet, "input_name"));
    if (name < 0 || scenario < 0)
        return;
    /* The period and the like are choices, which need no evidence, and a blank has only an owner. */
    bool is_blank = wy_cell_is_blank(sheet, "value");
    wy_assumption row = {.cite = name < WY_INPUT_CONTRACT_KW || is_blank ? wy_sheet_row(sheet)
                                                                         : wy_sheet_cite(sheet, wy_input_names[name]),
                         .name = name,
                         .scenario = WY_LOW_CASE + scenario,
                         .text = wy_cell_text(sheet, "value"),
                         .group = wy_cell_text(sheet, "asset_group"),
                         .phase = wy_cell_text(sheet, "phase"),
                         .number = read_number(sheet, name),
                         .is_relative = changes_base(name) && (is_blank || is_in_percent(sheet)),
                         .is_doubted = !g_ascii_strcasecmp(wy_cell_text(sheet, "confidence"), "low")};
    row.cite.owner = wy_cell_text(sheet, "owner");
    if (name == WY_INPUT_IT_BOUNDARY && !is_blank) {
        int boundary = wy_cell_choice(sheet, "value", wy_boundary_names, WY_WALL + 1);
        row.text = boundary < 0 ? "" : wy_boundary_names[boundary];
    }
    if (name == WY_INPUT_CURRENCY && !is_blank && !g_regex_match_simple("^[A-Z]{3}$", row.text, 0, 0))
        wy_reject_cell(sheet, "value", "is no currency; write its three capital letters, such as EUR");
    if (name == WY_INPUT_PUE)
        wy_check_pue(sheet, row.number);
    add_assumption(sheet->book, &row);
}

void wy_read_scenario(wy_workbook *book)
{
    wy_sheet_read(book, &(wy_sheet_spec){WY_SCENARIO_FILE, WY_NAMES("scenario", "input_name", "value"),
                                         WY_NAMES("unit", "confidence", "review_date", "asset_group", "phase", "review",
                                                  WY_CITATION_COLUMNS),
                                         10000, read_row});
    if (book->is_whole[WY_SCENARIO_FILE])
        wy_read_period(book);
}
