/* inventory.csv: the equipment of each group, its maximum and its service dates. */
#include "core/names.h"
#include "facility/audit/workbook/read/sheet.h"
#include "readers/excerpt.h"

enum { MOST_GROUPS = 1000 };

wy_group *wy_workbook_group(wy_workbook *book, wy_citation row, const char *name)
{
    g_autofree char *folded = wy_folded(name);
    wy_group *group = g_hash_table_lookup(book->groups_by_name, folded);
    if (group || !book->is_whole[WY_INVENTORY_FILE])
        return group;
    g_autofree const char **known = g_new0(const char *, book->groups->len + 1);
    for (guint i = 0; i < book->groups->len; i++)
        known[i] = ((const wy_group *)book->groups->pdata[i])->title.text;
    g_autofree char *hint = wy_name_hint(name, known);
    wy_reject(book, row, "unknown asset_group \"%s\", which is not in inventory.csv; %s", wy_excerpt_of(name).text,
              hint);
    return NULL;
}

void wy_group_raise(wy_group *group, wy_group_level level, wy_tick from, wy_tick to, int64_t amount)
{
    if (!group->changes[level])
        group->changes[level] = wy_changes_new();
    GArray *changes = group->changes[level];
    wy_stair *last = changes->len ? &g_array_index(changes, wy_stair, changes->len - 1) : NULL;
    if (last && last->from == from) /* as between a meter's readings, of which there may be millions */
        last->amount += amount;
    else
        wy_changes_add(changes, from, amount);
    if (to != WY_NEVER)
        wy_changes_add(changes, to, -amount);
}

static wy_group *open_group(wy_workbook *book, wy_citation row)
{
    g_autofree char *folded = wy_folded(row.about);
    wy_group *group = g_hash_table_lookup(book->groups_by_name, folded);
    if (group)
        return group;
    if (book->groups->len == MOST_GROUPS) {
        wy_reject(book, row, "there are more than %d groups; merge those with the same phases", MOST_GROUPS);
        return NULL;
    }
    group = g_new(wy_group, 1);
    *group = (wy_group){wy_title_new(book, "group", row.about, book->groups->len), row, g_ptr_array_new()};
    g_ptr_array_add(book->groups, group);
    g_hash_table_insert(book->groups_by_name, g_steal_pointer(&folded), group);
    return group;
}

/* A data sheet is always older than the delivery, so without a date for the configuration a year's grace is given. */
static bool check_source_age(wy_sheet *sheet, const wy_asset *asset)
{
    wy_tick configured = wy_cell_time(sheet, "configuration_date", WY_NEVER);
    if (!*asset->cite.date || configured == WY_BAD_TIME)
        return false;
    wy_tick sourced = wy_cell_time(sheet, "source_date", WY_NEVER);
    bool is_stated = configured != WY_NEVER;
    bool is_old = sourced < (is_stated ? configured : asset->from - 366 * WY_DAY);
    if (is_old)
        wy_warn_of_row(
            sheet->book->notes, sheet->book, asset->cite,
            "the source of %s predates the hardware's configuration%s; confirm that it describes this equipment",
            asset->cite.date, is_stated ? "" : ", taken as a year before in_service without a configuration_date");
    return is_old;
}

static void read_row(wy_sheet *sheet)
{
    if (!wy_cell_require(sheet, "asset_group"))
        return;
    wy_asset asset = {wy_sheet_cite(sheet, wy_cell_text(sheet, "asset_group"))};
    wy_group *group = open_group(sheet->book, asset.cite);
    double quantity = wy_cell_number(sheet, "quantity", 0, 1e9);
    asset.rated_kw = quantity * wy_cell_number(sheet, "max_input_kw", 0, WY_MOST_KW);
    if (asset.rated_kw > WY_MOST_KW) {
        wy_reject_cell(sheet, "max_input_kw", "makes the row more than %.0f kW; state it for one unit, in kW",
                       WY_MOST_KW);
        asset.rated_kw = NAN;
    }
    if (!wy_cell_span(sheet, "in_service", "out_service", &asset.from, &asset.to) || !group || quantity == 0)
        return;
    asset.group = group;
    group->rows++;
    group->quantity = quantity;
    asset.has_old_source = check_source_age(sheet, &asset);
    g_ptr_array_add(sheet->book->assets, g_memdup2(&asset, sizeof asset));
    wy_group_raise(group, WY_ROWS + asset.cite.label, asset.from, asset.to, 1);
    if (isnan(asset.rated_kw))
        wy_group_raise(group, WY_UNRATED_ROWS, asset.from, asset.to, 1);
    else
        wy_group_raise(group, WY_RATED_MILLIWATTS + asset.cite.label, asset.from, asset.to,
                       llround(asset.rated_kw * 1e6));
}

void wy_read_inventory(wy_workbook *book)
{
    wy_sheet_read(book, &(wy_sheet_spec){
                            WY_INVENTORY_FILE, WY_NAMES("asset_group", "quantity", "max_input_kw"),
                            WY_NAMES("model", "in_service", "out_service", "configuration_date", WY_CITATION_COLUMNS),
                            100000, read_row});
    if (!book->groups->len && !book->problem_counts[WY_INVENTORY_FILE]) {
        wy_reject(book, (wy_citation){WY_INVENTORY_FILE}, "there is no equipment; add a row for each kind");
        book->is_whole[WY_INVENTORY_FILE] = false;
    }
}
