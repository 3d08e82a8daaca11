#include "sim/scenario/grid/storage.h"

#include "sim/scenario/grid/rules.h"

typedef struct {
    const wy_yaml *node;
    double swing_kw;
    wy_tick within;
} smooth_keys;

typedef struct {
    const wy_yaml *node;
    double per_kw, per_kwh;
} cost_keys;

typedef struct {
    const wy_yaml *node;
    double power_kw, energy_kwh, efficiency, start_share, shave_to_kw;
    const smooth_keys *smooth;
    int cut_bill;
    const cost_keys *cost;
} storage_keys;

static const wy_section smooth_section = {
    sizeof(smooth_keys),
    (const wy_key[]){
        {WY_KEY(smooth_keys, swing_kw, NUMBER), "The most that the load after it may swing.", WY_LIMIT_RANGE,
         .unit = "kW", .required = true},
        {WY_KEY(smooth_keys, within, DURATION), "Within any span of this length.", WY_SPAN_RANGE, .required = true},
        {0},
    }};

static const wy_section cost_section = {
    sizeof(cost_keys),
    (const wy_key[]){
        {WY_KEY(cost_keys, per_kw, NUMBER), "For each kW of power_kw, in the tariff's currency.", .max = 1e9,
         .fallback = "0"},
        {WY_KEY(cost_keys, per_kwh, NUMBER), "For each kWh of energy_kwh.", .max = 1e9, .fallback = "0"},
        {0},
    }};

const wy_section wy_storage_section = {
    sizeof(storage_keys),
    (const wy_key[]){
        {WY_KEY(storage_keys, power_kw, NUMBER), "The most at its terminals, either way.", .unit = "kW", .max = 1e9,
         .required = true},
        {WY_KEY(storage_keys, energy_kwh, NUMBER), "What it can hold and use.", .unit = "kWh", .max = 1e10,
         .required = true},
        {WY_KEY(storage_keys, efficiency, FRACTION),
         "Each way, so the root of a round trip's. By default it loses nothing, with a warning.", .min = 0.1, .max = 1},
        {WY_KEY(storage_keys, start_share, FRACTION),
         "How full it starts. A store that smooths needs room to take up a fall, so give it 0.5.", .max = 1,
         .fallback = "1"},
        {WY_KEY(storage_keys, shave_to_kw, NUMBER), "It covers all the load above this, and recharges up to it.",
         .unit = "kW", .max = 1e9, .alternative = 1},
        {WY_KEY(storage_keys, smooth, SECTION), "It limits the load's swing, from the past alone.",
         .section = &smooth_section, .alternative = 1},
        {WY_KEY(storage_keys, cut_bill, CHOICE),
         "It lowers the bill: with perfect knowledge, or from the past and the tariff alone. Both savings are shown.",
         .choices = (const char *const[]){"foresight", "rule", NULL}, .alternative = 1},
        {WY_KEY(storage_keys, cost, SECTION), "Its capital cost, for the simple payback.", .section = &cost_section},
        {0},
    }};

static bool read_task(const wy_site *site, const storage_keys *stated, wy_storage *storage, GError **error)
{
    if (stated->smooth) {
        storage->task = WY_SMOOTH;
        storage->swing_kw = stated->smooth->swing_kw;
        storage->within = stated->smooth->within;
        return storage->within % site->settings->resolution == 0 ||
               wy_fail_at(error, stated->smooth->node,
                          "storage.%s smooths within %s, which one-minute means cannot show; add resolution: 0.1s",
                          storage->name, wy_duration_text(storage->within).text);
    }
    if (stated->cut_bill >= 0) {
        storage->task = stated->cut_bill ? WY_CUT_BY_RULE : WY_CUT_BY_FORESIGHT;
        return site->tariff ||
               wy_fail_at(error, wy_keys_place(stated->node, "cut_bill"),
                          "storage.%s is to cut the bill, and there is none; add a tariff", storage->name);
    }
    storage->task = WY_SHAVE;
    storage->shave_to_kw = stated->shave_to_kw;
    return !isnan(stated->shave_to_kw) ||
           wy_fail_at(error, stated->node, "storage.%s has no task; give it shave_to_kw, smooth or cut_bill",
                      storage->name);
}

bool wy_site_read_storage(wy_site *site, GError **error)
{
    wy_items all = site->settings->storage;
    if (all.count > WY_MOST_STORES)
        return wy_fail_at(error, all.node, "storage has more than %d stores; add up those with one task",
                          WY_MOST_STORES);
    for (size_t i = 0; i < all.count; i++) {
        const storage_keys *own = wy_item(all, const storage_keys *, i);
        wy_storage *storage = &site->grid.stores[site->grid.store_count++];
        *storage = (wy_storage){
            wy_item_name(all, i),
            own->power_kw,
            own->energy_kwh,
            fmin(own->efficiency, 1),
            own->start_share * own->energy_kwh,
            .capital_cost = own->cost ? own->cost->per_kw * own->power_kw + own->cost->per_kwh * own->energy_kwh : NAN};
        if (!read_task(site, own, storage, error))
            return false;
        if (isnan(own->efficiency))
            wy_result_warn(site->notes, "storage.%s has no efficiency, so it loses nothing; a battery's is about 0.92",
                           storage->name);
    }
    return true;
}
