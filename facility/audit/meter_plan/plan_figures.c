/* A meter plan as a table of a result, and that table as a file to edit. */
#include <math.h>

#include "core/result_parts.h"
#include "facility/audit/meter_plan/plan.h"

const wy_term wy_meter_plan_terms[] = {
    {"formulas.pue", "", "PUE", "In the names of the columns of meters.csv. Each sum runs over the same intervals."},
    {"formulas.kw_per_ton", "", "kW a ton", "The same for facility.cooling.kw_per_ton."},
    {"formulas.wue", "", "WUE", "The same for facility.wue_l_per_kwh, with a tower."},
    {"meters", "", "Meters", "Table: the meters that the plant needs, parents first."},
    {"meters.id", "", "Meter", "Its name."},
    {"meters.parent", "", "Parent", "The electric meter above it."},
    {"meters.level", "", "Level", "site, building, system or end-use."},
    {"meters.kind", "", "Kind", "electric, flow, temperature or water."},
    {"meters.role", "", "Role", "Its term in a formula: facility, it, cooling, flow, supply, return, water; or check."},
    {"meters.loop", "", "Loop", "The water that it measures."},
    {"meters.location", "", "Where it sits", "In words."},
    {"meters.reads", "", "What it reads", "In words."},
    {"meters.used_in", "", "Used in",
     "The formulas that need it, or checks if it only tests the balance of power or heat."},
    {"meters.column", "", "Column", "Its column in meters.csv."},
    {"meters.unit", "", "Unit", "Of its readings."},
    {"meters.least", "", "Lowest", "Its lowest one-minute mean in the period."},
    {"meters.mean", "", "Mean", "Its mean."},
    {"meters.most", "", "Highest", "Its highest one-minute mean."},
    {"meters.least_loss_share", "1", "Least loss", "The lowest share of its reading that its children do not see."},
    {"meters.most_loss_share", "1", "Most loss", "The highest such share."},
    {0},
};

static const char *used_in(const wy_planned_meter *meter, bool has_tower)
{
    switch (meter->role) {
    case WY_CHECK_ROLE:
        return "checks";
    case WY_FACILITY_ROLE:
        return "PUE";
    case WY_IT_ROLE:
        return has_tower ? "PUE, WUE" : "PUE";
    case WY_WATER_ROLE:
        return "WUE";
    default:
        return "kW/ton";
    }
}

static void put_meter(wy_frame *frame, const wy_planned_meter *meter, const wy_plant_totals *totals, bool has_tower)
{
    wy_frame_put_text(frame, "id", meter->id);
    wy_frame_put_text(frame, "parent", meter->parent);
    wy_frame_put_text(frame, "level", wy_meter_level_names[meter->level]);
    wy_frame_put_text(frame, "kind", wy_meter_kind_names[meter->kind]);
    wy_frame_put_text(frame, "role", wy_meter_role_names[meter->role]);
    wy_frame_put_text(frame, "loop", meter->loop);
    wy_frame_put_text(frame, "location", meter->location);
    wy_frame_put_text(frame, "reads", meter->reads);
    wy_frame_put_text(frame, "used_in", used_in(meter, has_tower));
    wy_frame_put_text(frame, "column", wy_meter_column(meter).text);
    wy_frame_put_text(frame, "unit", wy_meter_units[meter->kind]);
    wy_frame_put(frame, "least", wy_meter_shows(meter, totals->least[meter->reading]));
    wy_frame_put(frame, "mean", wy_meter_shows(meter, wy_plant_mean(totals, meter->reading)));
    wy_frame_put(frame, "most", wy_meter_shows(meter, totals->most[meter->reading]));
    wy_frame_put(frame, "least_loss_share", meter->loss ? totals->least[meter->loss] : NAN);
    wy_frame_put(frame, "most_loss_share", meter->loss ? totals->most[meter->loss] : NAN);
}

void wy_report_meter_plan(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result)
{
    bool has_tower = plant->cooling.type == WY_TOWER;
    g_autoptr(GArray) plan = wy_meter_plan(plant);
    g_autoptr(GString) loops = g_string_new(NULL);
    wy_result_declare(result, wy_meter_plan_terms);
    wy_frame *frame = wy_result_add_frame(result, "meters", false);
    for (guint i = 0; i < plan->len; i++) {
        const wy_planned_meter *meter = &g_array_index(plan, wy_planned_meter, i);
        put_meter(frame, meter, totals, has_tower);
        if (meter->role == WY_FLOW_ROLE) /* its supply and return follow it */
            g_string_append_printf(loops, "%s%s * (%s - %s)", loops->len ? " + " : "", wy_meter_column(meter).text,
                                   wy_meter_column(meter + 2).text, wy_meter_column(meter + 1).text);
    }
    wy_result_set_text(result, "sum(utility_kw) / sum(it_kw)", "formulas.pue");
    g_autofree char *kw_per_ton = g_strconcat("sum(cooling_plant_kw) / sum(" G_STRINGIFY(WY_WATER_KJ_PER_L_K) " * (",
                                              loops->str, ") / " G_STRINGIFY(WY_KW_PER_TON) ")", NULL);
    if (loops->len)
        wy_result_set_text(result, kw_per_ton, "formulas.kw_per_ton");
    if (has_tower)
        wy_result_set_text(result, "3600 * sum(makeup_water_l_per_s) / sum(it_kw)", "formulas.wue");
}

static void append_meter(GString *text, const wy_frame *frame, size_t row)
{
    static const char *const keys[] = {"parent", "level", "kind", "role", "loop", "location", "column", "unit"};
    g_string_append_printf(text, "  %s:\n", wy_frame_text(frame, "id", row));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *value = wy_frame_text(frame, keys[i], row);
        if (*value)
            g_string_append_printf(text, "    %s: %s\n", keys[i], value);
    }
    if (g_str_equal(wy_frame_text(frame, "role", row), wy_meter_role_names[WY_IT_ROLE]))
        g_string_append(text,
                        "    category: 2             # 1 at the UPS output, 2 at the PDU output, 3 at the equipment\n");
    /* Rounded outwards, so that the simulated readings stay inside. */
    char least[G_ASCII_DTOSTR_BUF_SIZE], most[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(least, sizeof least, "%.4f", floor(wy_frame_number(frame, "least_loss_share", row) * 1e4) / 1e4);
    g_ascii_formatd(most, sizeof most, "%.4f", ceil(wy_frame_number(frame, "most_loss_share", row) * 1e4) / 1e4);
    if (wy_frame_number(frame, "most_loss_share", row) > 0)
        g_string_append_printf(text, "    loss: {min: %s, max: %s}\n", least, most);
}

char *wy_meter_tree_text(const wy_result *result)
{
    const wy_frame *frame = wy_result_frame(result, "meters");
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "# The meters of a %s, from `wattyear meters plan`. Edit them to match the site.\n"
        "# An electric meter reads the sum of its children, plus `loss` as a share of its own reading.\n"
        "# `wattyear meters check` reads this file. A meter may also have, for example:\n"
        "#   file: utility.csv       stamps: end       register: true       multiplier: 400\n"
        "#   accuracy: 0.005         calibrated: 2024-03-01      changes: [{date: 2024-06-01, note: new CTs}]\n\n"
        "file: meters.csv            # as `wattyear run --meters-csv` writes it; relative to this file\n"
        "timezone: \"%s\"\n"
        "tolerance: 0.01             # between a parent and its children\n"
        "meters:\n",
        wy_result_text(result, "facility.origin"), wy_result_text(result, "period.timezone"));
    for (size_t row = 0; row < wy_frame_rows(frame); row++)
        append_meter(text, frame, row);
    return g_string_free(text, FALSE);
}
