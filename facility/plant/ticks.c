#include "facility/plant/ticks.h"

#include "core/simd.h"

void wy_swing_losses_add(const wy_swing_losses *losses, double *r)
{
    double before_ups = losses->pdu_kw + losses->ups_kw;
    r[WY_PDU_LOSS_KW] += losses->pdu_kw;
    r[WY_UPS_OUTPUT_KW] += losses->pdu_kw;
    r[WY_UPS_LOSS_KW] += losses->ups_kw;
    r[WY_UPS_INPUT_KW] += before_ups;
    r[WY_SWITCHBOARD_KW] += before_ups;
    r[WY_TRANSFORMER_LOSS_KW] += losses->transformer_kw;
    r[WY_UTILITY_KW] += before_ups + losses->transformer_kw;
}

/* A minute of ticks on their way up the chain. */
typedef struct {
    double *kw;
    size_t count;
    wy_extent extent;
    bool has_bent; /* some stage so far was not straight over the extent */
} minute;

WY_VECTORIZED static void scale(minute *ticks, double gain, double base)
{
    double *kw = ticks->kw;
    size_t count = ticks->count;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        kw[i] = kw[i] * gain + base;
}

WY_VECTORIZED static void add_bend(const minute *ticks, double at_kw, double rate, double *losses)
{
    const double *kw = ticks->kw;
    size_t count = ticks->count;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double above = kw[i] > at_kw ? kw[i] : at_kw;
        losses[i] += rate * (above - at_kw);
    }
}

WY_VECTORIZED static void add_losses(minute *ticks, double rate, double fixed_kw, double *losses)
{
    double *kw = ticks->kw;
    size_t count = ticks->count;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        losses[i] += fixed_kw + rate * kw[i];
        kw[i] += losses[i];
    }
}

/* Turns a stage's output into its input: the straight piece of the lowest tick, and each bend below the highest.
 * Returns how far the mean loss is above `steady_kw`. */
static double pass_stage(const wy_power_stage *stage, minute *ticks, double steady_kw)
{
    if (!stage->equipment.units)
        return 0;
    double installed_kw = wy_equipment_installed(&stage->equipment) * stage->equipment.rating_kw;
    size_t first = wy_power_stage_piece(stage, ticks->extent.least);
    size_t last = wy_power_stage_piece(stage, ticks->extent.most);
    double rate = stage->pieces[first].rate, fixed_kw = stage->pieces[first].fixed * installed_kw;
    ticks->extent.least += wy_power_stage_loss_kw(stage, ticks->extent.least);
    ticks->extent.most += wy_power_stage_loss_kw(stage, ticks->extent.most);
    ticks->has_bent |= last > first;
    if (!ticks->has_bent) {
        scale(ticks, 1 + rate, fixed_kw);
        return 0;
    }
    _Alignas(WY_CACHE_LINE) double losses[WY_MINUTE] = {0};
    for (size_t i = first; i < last; i++)
        add_bend(ticks, stage->pieces[i].until * installed_kw, stage->pieces[i + 1].rate - stage->pieces[i].rate,
                 losses);
    add_losses(ticks, rate, fixed_kw, losses);
    return wy_sum_of(losses, ticks->count) / (double)ticks->count - steady_kw;
}

static wy_swing_losses pass_chain(const wy_plant *plant, const double *r, minute ticks)
{
    wy_swing_losses losses;
    losses.pdu_kw = pass_stage(&plant->pdu, &ticks, r[WY_PDU_LOSS_KW]);
    losses.ups_kw = pass_stage(&plant->ups, &ticks, r[WY_UPS_LOSS_KW]);
    double rest_kw = r[WY_FIXED_KW] + r[WY_AIR_FANS_KW] + r[WY_COOLING_PLANT_KW];
    scale(&ticks, 1, rest_kw);
    ticks.extent = (wy_extent){ticks.extent.least + rest_kw, ticks.extent.most + rest_kw};
    losses.transformer_kw = pass_stage(&plant->transformer, &ticks, r[WY_TRANSFORMER_LOSS_KW]);
    return losses;
}

void wy_plant_ticks(const wy_plant *plant, wy_stretch stretch, const double *it_minutes, double *facility_minutes,
                    wy_swing_losses *losses)
{
    const wy_air *air = wy_plant_air(plant, stretch.from);
    wy_conditions now = wy_plant_conditions(plant, air);
    for (wy_tick from = stretch.from, index = from / WY_MINUTE; from < stretch.to; from += WY_MINUTE, index++) {
        if (air[1].from <= from) {
            air = wy_plant_air(plant, from);
            now = wy_plant_conditions(plant, air);
        }
        double r[WY_READINGS], *kw = stretch.kw + (from - stretch.from);
        size_t count = (size_t)MIN(WY_MINUTE, stretch.to - from);
        wy_plant_minute(plant, &now, it_minutes[index], r);
        losses[index] = pass_chain(plant, r, (minute){kw, count, wy_extent_of(kw, count)});
        wy_swing_losses_add(&losses[index], r);
        facility_minutes[index] = r[WY_UTILITY_KW];
    }
}
