#include "facility/grid/grid.h"

#include <string.h>

#include "core/series.h"
#include "facility/storage/bill_rule.h"

bool wy_grid_needs_foresight(const wy_grid *grid)
{
    for (size_t i = 0; i < grid->store_count; i++)
        if (grid->stores[i].task == WY_CUT_BY_FORESIGHT)
            return true;
    return false;
}

static bool open_watch(wy_watch *watch, const double *minutes, const wy_grid_spec *spec, GError **error)
{
    watch->minutes = minutes;
    return wy_step_series_init(&watch->series, spec->period->length, spec->step, spec->stored_step, error);
}

/* By the minute, a store gets its setpoints once its load is known. */
static bool open_store(wy_grid_load *load, size_t index, GError **error)
{
    const wy_grid_spec *spec = &load->spec;
    const wy_storage *storage = &spec->grid->stores[index];
    wy_store *store = load->stores[index] =
        wy_store_new(storage, index ? load->stores[index - 1]->after_kw : load->facility_kw, spec->period->length,
                     spec->step, spec->stored_step, error);
    if (!store || !wy_cuts_bill(storage))
        return store;
    if (!load->slots && !(load->slots = wy_slots_new(spec->tariff, spec->period, error)))
        return false;
    if (spec->step == WY_MINUTE)
        return true;
    store->setpoints = storage->task == WY_CUT_BY_RULE
                           ? wy_bill_rule_new(store, load->slots, error)
                           : wy_flow_setpoints_new(spec->minute_pass->cuts[index].foresight_kw);
    return store->setpoints;
}

static const wy_gauge *open_gauge(wy_grid_load *load, const wy_rule_part *part)
{
    wy_gauge *gauge = &load->gauges[load->gauge_count++];
    if (!wy_rule_part_needs_ticks(part) || load->spec.step == 1)
        wy_gauge_init(gauge, part, load->spec.step, &load->meter->series);
    load->history = MAX(load->history, gauge->reach + gauge->margin);
    return gauge;
}

static void open_gauges(wy_grid_load *load)
{
    const wy_grid *grid = load->spec.grid;
    static const wy_rule_part drop = {WY_FALL, INFINITY, 10 * WY_SECOND},
                              swing = {WY_SWING, INFINITY, 10 * WY_SECOND, .excerpt = 10 * WY_MINUTE};
    load->gauges = g_new0(wy_gauge, grid->rule_count * WY_MOST_RULE_PARTS + 2);
    for (size_t rule = 0; rule < grid->rule_count; rule++)
        for (size_t i = 0; i < grid->rules[rule].part_count; i++)
            open_gauge(load, &grid->rules[rule].parts[i]);
    if (load->spec.step != 1)
        return;
    load->drop = open_gauge(load, &drop);
    load->swing = open_gauge(load, &swing);
    wy_spectrum_init(&load->spectrum, load->spec.period->length);
    load->history = MAX(load->history, WY_LONGEST_SEGMENT);
}

wy_grid_load *wy_grid_load_new(const wy_grid_spec *spec, GError **error)
{
    g_autoptr(wy_grid_load) load = g_new(wy_grid_load, 1);
    *load = (wy_grid_load){*spec, wy_series_new((size_t)wy_steps(spec->period->length, WY_MINUTE), error),
                           .history = WY_MINUTE};
    if (!load->facility_kw || !open_watch(&load->facility, load->facility_kw, spec, error))
        return NULL;
    size_t stores = spec->grid->store_count;
    for (size_t i = 0; i < stores; i++)
        if (!open_store(load, i, error))
            return NULL;
    load->meter = stores ? &load->after_storage : &load->facility;
    if (stores && !open_watch(load->meter, load->stores[stores - 1]->after_kw, spec, error))
        return NULL;
    open_gauges(load);
    for (size_t i = 0; i < G_N_ELEMENTS(load->recent_kw); i++)
        load->recent_kw[i] = g_new0(double, load->history);
    return g_steal_pointer(&load);
}

void wy_grid_load_free(wy_grid_load *load)
{
    if (!load)
        return;
    for (size_t i = 0; i < WY_MOST_STORES; i++) {
        wy_store_free(load->stores[i]);
        wy_bill_cuts_clear(&load->cuts[i]);
    }
    for (size_t i = 0; i < load->gauge_count; i++)
        wy_gauge_clear(&load->gauges[i]);
    wy_step_series_clear(&load->facility.series);
    wy_step_series_clear(&load->after_storage.series);
    wy_spectrum_clear(&load->spectrum);
    wy_slots_free(load->slots);
    g_free(load->gauges);
    g_free(load->facility_kw);
    g_free(load->recent_kw[0]);
    g_free(load->recent_kw[1]);
    g_free(load);
}

size_t wy_grid_stage_count(const wy_grid_load *load)
{
    return load->spec.grid->store_count + 2 + load->gauge_count;
}

/* Puts the ticks before the stretch in front of it, where later stages find them too. */
static void watch(wy_grid_load *load, wy_watch *own, wy_stretch stretch)
{
    double *recent_kw = load->recent_kw[own != &load->facility];
    if (stretch.step == 1) {
        memcpy(stretch.kw - load->history, recent_kw, load->history * sizeof *recent_kw);
        memcpy(recent_kw, stretch.kw + wy_stretch_count(stretch) - load->history, load->history * sizeof *recent_kw);
    }
    wy_watch_take(own, stretch);
    if (stretch.step == 1 && own == load->meter)
        wy_spectrum_take_doubles(&load->spectrum, stretch.kw, stretch.from, stretch.to);
}

void wy_grid_stage_take(wy_grid_load *load, size_t stage, wy_stretch stretch, double *facility_kw)
{
    size_t stores = load->spec.grid->store_count;
    if (stage == 0)
        watch(load, &load->facility, (wy_stretch){facility_kw, stretch.from, stretch.to, stretch.step});
    else if (stage <= stores)
        wy_store_take(load->stores[stage - 1], stretch);
    else if (stage == stores + 1 && stores)
        watch(load, load->meter, stretch);
    else if (stage > stores + 1 && load->gauges[stage - stores - 2].part)
        wy_gauge_take(&load->gauges[stage - stores - 2], stretch, facility_kw);
}

static bool try_cuts(wy_grid_load *load, size_t index, const wy_site_load *site, GError **error)
{
    wy_store *store = load->stores[index];
    wy_bill_cuts *cuts = &load->cuts[index];
    if (!wy_cuts_bill(store->storage))
        return true;
    if (load->spec.minute_pass) {
        cuts->foresight_saving = load->spec.minute_pass->cuts[index].foresight_saving;
        cuts->rule_saving = load->spec.minute_pass->cuts[index].rule_saving;
        return true;
    }
    if (!wy_bill_cuts_try(cuts, store->storage, load->slots, site, store->before_kw, error))
        return false;
    if (!store->setpoints)
        store->setpoints =
            wy_flow_setpoints_new(store->storage->task == WY_CUT_BY_RULE ? cuts->rule_kw : cuts->foresight_kw);
    return true;
}

bool wy_grid_load_finish(wy_grid_load *load, const wy_site_load *site, GError **error)
{
    wy_stretch all = {load->facility_kw, 0, load->spec.period->length, WY_MINUTE};
    bool by_minute = load->spec.step == WY_MINUTE;
    for (size_t i = 0; by_minute && i < wy_stretch_count(all); i++)
        all.kw[i] = site->kw[i] + wy_site_overhead_kw(site);
    for (size_t stage = 0; stage < wy_grid_stage_count(load); stage++) {
        bool is_store = stage >= 1 && stage <= load->spec.grid->store_count;
        if (is_store && !try_cuts(load, stage - 1, site, error))
            return false;
        if (by_minute && is_store)
            all.kw = memcpy(load->stores[stage - 1]->after_kw, all.kw, wy_stretch_count(all) * sizeof *all.kw);
        if (by_minute)
            wy_grid_stage_take(load, stage, all, load->facility_kw);
    }
    return true;
}
