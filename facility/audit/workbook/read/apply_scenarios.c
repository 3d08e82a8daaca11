/* The rows of scenario.csv, applied to the groups and phases that they name. */
#include "facility/audit/workbook/read/sheet.h"

static double scale_of(wy_workbook *book, const wy_group *group, const wy_assumption *row)
{
    if (!row->is_relative && (!*row->group || group->rows != 1)) {
        if (!row->is_used)
            wy_reject(book, row->cite,
                      "a count needs an asset_group with one row in inventory.csv; name one, or give a share of the "
                      "inventory's, such as 120%%");
        return NAN;
    }
    double scale = row->is_relative ? row->number : row->number / group->quantity;
    double kw = 0;
    for (int label = 0; label < WY_LABELS; label++)
        kw += (double)wy_stairs_most(&group->levels[WY_RATED_MILLIWATTS + label], 0, WY_LONGEST) / 1e6;
    if (scale > WY_MOST_SCALE || scale * kw > WY_MOST_SCALE * WY_MOST_KW)
        wy_reject(book, row->cite, "quantity is over %d times that of inventory.csv, or gives over %.0f kW; check it",
                  WY_MOST_SCALE, WY_MOST_SCALE * WY_MOST_KW);
    return scale;
}

static void settle_scale(wy_workbook *book, wy_group *group)
{
    for (int scenario = 0; scenario < WY_CASES; scenario++) {
        wy_assumption *row = wy_scoped_assumption(book, scenario, WY_INPUT_QUANTITY, group->title.text, "");
        group->scale[scenario] = row ? scale_of(book, group, row) : 1;
        if (row)
            row->is_used = true;
    }
}

static void settle_power(wy_workbook *book, wy_phase *phase)
{
    phase->power_label = phase->cite.label;
    if (phase->basis != WY_BASIS_MODELED && phase->basis != WY_BASIS_MAXIMUM)
        return;
    bool is_modeled = phase->basis == WY_BASIS_MODELED;
    wy_input_name name = is_modeled ? WY_INPUT_AVERAGE_KW : WY_INPUT_LOAD_FACTOR;
    double *values = is_modeled ? phase->average_kw : phase->load_factor;
    double stated = values[WY_BASE_CASE];
    if (is_modeled && isnan(stated) && phase->in_service)
        stated = phase->it_mwh * 1000 / wy_hours(phase->in_service);
    if (stated > WY_MOST_KW)
        wy_reject(book, phase->cite, "it_mwh makes the phase draw more than %.0f kW; check its unit", WY_MOST_KW);
    for (int scenario = WY_LOW_CASE; scenario < WY_CASES; scenario++) {
        wy_assumption *row = wy_scoped_assumption(book, scenario, name, phase->group->title.text, phase->title->text);
        values[scenario] = row ? row->number : stated;
        /* A scenario's own power is already that of its own equipment. */
        if (is_modeled && !(row && (int)row->scenario == scenario))
            values[scenario] *= phase->group->scale[scenario];
        if (row)
            row->is_used = true;
        if (row && scenario == WY_BASE_CASE)
            phase->power_label = row->cite.label;
    }
}

static void check_scope(wy_workbook *book, const wy_assumption *row)
{
    if (row->name < WY_INPUT_QUANTITY || row->is_used ||
        (*row->group && !wy_workbook_group(book, row->cite, row->group)))
        return;
    if (row->name > WY_INPUT_QUANTITY && !book->problem_counts[WY_PHASES_FILE] && book->is_whole[WY_INVENTORY_FILE])
        wy_reject(book, row->cite, "%s applies to no phase; in asset_group and phase, name one whose power_basis is %s",
                  wy_input_names[row->name], row->name == WY_INPUT_LOAD_FACTOR ? "maximum" : "modeled");
}

void wy_apply_scenarios(wy_workbook *book)
{
    for (guint i = 0; i < book->groups->len; i++)
        settle_scale(book, book->groups->pdata[i]);
    for (guint i = 0; i < book->phases->len; i++)
        settle_power(book, book->phases->pdata[i]);
    for (guint i = 0; i < book->assumptions->len; i++)
        check_scope(book, book->assumptions->pdata[i]);
}
