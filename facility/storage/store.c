#include "facility/storage/store.h"

#include "core/series.h"
#include "core/simd.h"

wy_store *wy_store_new(const wy_storage *storage, const double *before_kw, wy_tick length, wy_tick step,
                       wy_tick stored_step, GError **error)
{
    g_autoptr(wy_store) store = g_new(wy_store, 1);
    *store = (wy_store){storage, before_kw, wy_series_new((size_t)wy_steps(length, WY_MINUTE), error),
                        .kwh = storage->start_kwh, .top_kwh = storage->start_kwh};
    if (storage->task == WY_SMOOTH && storage->within % step == 0)
        store->smoother = wy_smoother_new(storage, step);
    return store->after_kw && wy_step_series_init(&store->charge, length, step, stored_step, error)
               ? g_steal_pointer(&store)
               : NULL;
}

void wy_store_free(wy_store *store)
{
    if (!store)
        return;
    if (store->setpoints)
        store->setpoints->free(store->setpoints);
    g_free(store->after_kw);
    wy_step_series_clear(&store->charge);
    wy_smoother_free(store->smoother);
    g_free(store);
}

/* Draws `flow_kw`, but less where the load would pass `cap_kw`. Returns false, and does nothing, if that leaves the
 * store idle all minute. */
static bool follow(double flow_kw, double cap_kw, double mean_kw, wy_battery *shared, wy_battery_minute minute)
{
    bool is_still = flow_kw == 0 || (flow_kw > 0 && shared->kwh == shared->energy_kwh);
    if (is_still && isinf(cap_kw))
        return false;
    wy_summary load = wy_summary_of(minute.kw, minute.count);
    if (is_still && mean_kw <= cap_kw && load.extent.most <= cap_kw)
        return false;
    /* Ticks are rounded and the minute's mean is not. The cap holds for both, and neither goes below zero. */
    double rounding_kw = mean_kw - load.sum / (double)minute.count;
    double floor_kw = MAX(-rounding_kw, 0);
    cap_kw -= MAX(rounding_kw, 0);
    wy_battery battery = *shared;
    for (size_t i = 0; i < minute.count; i++) {
        double wanted_kw = MIN(minute.kw[i] + flow_kw, cap_kw);
        if (!wy_battery_move(&battery, &minute, i, MAX(wanted_kw, floor_kw)) && minute.kw[i] > cap_kw * (1 + 1e-6))
            shared->shortfalls[battery.bound]++;
    }
    shared->kwh = battery.kwh;
    return true;
}

WY_VECTORIZED static void keep_charging(double *flow_kw, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        flow_kw[i] = flow_kw[i] > 0 ? flow_kw[i] : 0;
}

/* Returns the minute's mean flow. */
static double count_flows(wy_store *store, const wy_battery_minute *minute, double sample_hours)
{
    wy_summary flow = wy_summary_of(minute->flow_kw, minute->count);
    store->most_charge_kw = MAX(store->most_charge_kw, flow.extent.most);
    store->most_discharge_kw = MAX(store->most_discharge_kw, -flow.extent.least);
    double net_kw = flow.sum;
    keep_charging(minute->flow_kw, minute->count);
    double in_kw = wy_sum_of(minute->flow_kw, minute->count);
    store->charged_kwh += in_kw * sample_hours;
    store->discharged_kwh += (in_kw - net_kw) * sample_hours;
    return net_kw / (double)minute->count;
}

static void follow_charge(wy_store *store, wy_stretch kwh)
{
    wy_extent charge = wy_step_series_take(&store->charge, kwh);
    bool may_deepen = MAX(store->top_kwh, charge.most) - charge.least > store->deepest_kwh;
    for (size_t i = 0; may_deepen && i < wy_stretch_count(kwh); i++) {
        store->top_kwh = MAX(store->top_kwh, kwh.kw[i]);
        store->deepest_kwh = MAX(store->deepest_kwh, store->top_kwh - kwh.kw[i]);
    }
    store->top_kwh = MAX(store->top_kwh, charge.most);
}

static void take_minute(wy_store *store, wy_stretch own)
{
    const wy_storage *storage = store->storage;
    size_t index = (size_t)(own.from / WY_MINUTE);
    wy_tick sample = MIN(own.step, own.to - own.from);
    _Alignas(WY_CACHE_LINE) double flow_kw[WY_MINUTE], kwh[WY_MINUTE];
    double hours = wy_hours(sample), mean_kw = store->before_kw[index];
    wy_battery_minute minute = {wy_stretch_count(own), own.kw, flow_kw, kwh};
    wy_battery battery = {storage->power_kw, storage->energy_kwh, hours * storage->efficiency,
                          hours / storage->efficiency, store->kwh};
    bool shaves = storage->task == WY_SHAVE;
    double cap_kw = shaves ? storage->shave_to_kw : INFINITY;
    double setpoint_kw = store->setpoints ? store->setpoints->next(store->setpoints, index, store->kwh)
                         : shaves         ? storage->power_kw
                                          : 0;
    if (store->smoother)
        wy_smoother_run(store->smoother, &battery, &minute);
    if (store->smoother || follow(setpoint_kw, cap_kw, mean_kw, &battery, minute)) {
        mean_kw += count_flows(store, &minute, hours);
        follow_charge(store, (wy_stretch){kwh, own.from, own.to, own.step});
    } else {
        wy_step_series_hold(&store->charge, own, store->kwh);
    }

    bool is_at_cap = mean_kw > cap_kw && mean_kw < cap_kw * (1 + 1e-12);
    store->after_kw[index] = own.step == WY_MINUTE ? *own.kw : is_at_cap ? cap_kw : MAX(mean_kw, 0);
    store->kwh = battery.kwh;
    for (int i = 0; i < WY_SHORTFALLS; i++) {
        store->first_short[i] = store->short_ticks[i] ? store->first_short[i] : own.from;
        store->short_ticks[i] += battery.shortfalls[i] * sample;
    }
}

void wy_store_take(wy_store *store, wy_stretch stretch)
{
    double *kw = stretch.kw;
    for (wy_tick from = stretch.from; from < stretch.to; from += WY_MINUTE, kw += WY_MINUTE / stretch.step)
        take_minute(store, (wy_stretch){kw, from, MIN(from + WY_MINUTE, stretch.to), stretch.step});
}
