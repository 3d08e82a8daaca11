#include "sim/scenario/other_it.h"

#include <math.h>

typedef struct {
    const wy_yaml *node;
    const char *name;
    double kw, rated_kw;
    const char *start, *end;
} equipment_keys;

enum { MOST_ITEMS = 1000 };
#define KILOWATTS .unit = "kW", .max = 1e7

const wy_section wy_other_it_section = {
    sizeof(equipment_keys),
    (const wy_key[]){
        {WY_KEY(equipment_keys, name, TEXT), "What it is, such as switches or storage.", .required = true},
        {WY_KEY(equipment_keys, kw, NUMBER), "The steady power of all of it at the wall, in kW.", KILOWATTS,
         .required = true},
        {WY_KEY(equipment_keys, rated_kw, NUMBER), "Its nameplate; by default, the same as kw.", KILOWATTS},
        {WY_KEY(equipment_keys, start, TEXT), "The local date, or date and time, on which it enters service."},
        {WY_KEY(equipment_keys, end, TEXT), "When it leaves."},
        {0},
    }};

const wy_term wy_other_it_terms[] = {
    {"it.other_mwh", "MWh", "Energy of other IT", "The part of it.energy_mwh that `other_it` draws."},
    {"other_it", "", "Other IT", "Table: a row for each item of `other_it`."},
    {"other_it.name", "", "Equipment", "Its name."},
    {"other_it.kw", "kW", "Power", "While it is in service."},
    {"other_it.hours", "h", "In service", "Within the period."},
    {"other_it.energy_mwh", "MWh", "Energy", "Over those hours."},
    {0},
};

static void add_span(GArray *changes, wy_tick from, wy_tick to, double kw)
{
    wy_changes_add(changes, from, llround(kw * 1e6));
    if (to != WY_NEVER)
        wy_changes_add(changes, to, -llround(kw * 1e6));
}

bool wy_site_read_other_it(wy_site *site, GError **error)
{
    wy_items items = site->settings->other_it;
    if (!items.count)
        return true;
    if (items.count > MOST_ITEMS)
        return wy_fail_at(error, items.node, "other_it has more than %d items; add up those with the same dates",
                          MOST_ITEMS);
    wy_result_declare(site->notes, wy_other_it_terms);
    wy_frame *table = wy_result_add_frame(site->notes, "other_it", false);
    g_autoptr(GArray) drawn = wy_changes_new();
    g_autoptr(GArray) rated = wy_changes_new();
    double total_mwh = 0;
    for (size_t i = 0; i < items.count; i++) {
        const equipment_keys *item = wy_item(items, const equipment_keys *, i);
        wy_tick from = -WY_NEVER, to = WY_NEVER;
        if (!wy_site_read_span(site, item->node, &from, &to, error))
            return false;
        if (item->kw > item->rated_kw)
            return wy_fail_at(error, item->node,
                              "%s draws %g kW, above its rating of %g kW; both are for all of it, in kW", item->name,
                              item->kw, item->rated_kw);
        add_span(drawn, from, to, item->kw);
        add_span(rated, from, to, isnan(item->rated_kw) ? item->kw : item->rated_kw);

        double hours = wy_hours(CLAMP(to, 0, site->period.length) - CLAMP(from, 0, site->period.length));
        wy_frame_put_text(table, "name", item->name);
        wy_frame_put(table, "kw", item->kw);
        wy_frame_put(table, "hours", hours);
        wy_frame_put(table, "energy_mwh", item->kw * hours / 1000);
        total_mwh += item->kw * hours / 1000;
    }
    wy_result_set(site->notes, total_mwh, "it.other_mwh");
    site->fleet.other_milliwatts = wy_stairs_new(0, drawn);
    site->fleet.other_rated_milliwatts = wy_stairs_new(0, rated);
    return true;
}
