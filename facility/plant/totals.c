#include "facility/plant/totals.h"

#include <math.h>

#include "core/simd.h"

/* Minutes are worked out a block at a time, which lets the processor overlap them. */
enum { BLOCK = 60 };

static const wy_reading limited[WY_COOLING_LIMIT] = {
    [WY_CONTRACT_LIMIT] = WY_UTILITY_KW,     [WY_TRANSFORMER_LIMIT] = WY_SWITCHBOARD_KW,
    [WY_UPS_LIMIT] = WY_UPS_OUTPUT_KW,       [WY_PDU_LIMIT] = WY_IT_KW,
    [WY_AIR_LIMIT] = WY_AIR_HEAT_KW,         [WY_LIQUID_LIMIT] = WY_LIQUID_HEAT_KW,
    [WY_CHILLER_LIMIT] = WY_CHILLER_HEAT_KW, [WY_REJECTION_LIMIT] = WY_REJECTED_HEAT_KW,
};

wy_plant_totals wy_plant_totals_none(void)
{
    wy_plant_totals totals = {0};
    for (int i = 0; i < WY_READINGS; i++) {
        totals.least[i] = INFINITY;
        totals.most[i] = -INFINITY;
    }
    for (int i = 0; i < WY_LIMITS; i++)
        totals.margins[i] = (wy_margin){INFINITY, INFINITY};
    return totals;
}

static void add_margin(wy_margin *margin, wy_margin later)
{
    margin->ticks_above += later.ticks_above;
    if (later.headroom_kw < margin->headroom_kw)
        *margin = (wy_margin){later.capacity_kw, later.headroom_kw, margin->ticks_above};
}

void wy_plant_totals_add(wy_plant_totals *totals, const wy_plant_totals *later)
{
    if (later->most[WY_UTILITY_KW] > totals->most[WY_UTILITY_KW])
        totals->peak_at = later->peak_at;
    for (int i = 0; i < WY_READINGS; i++) {
        totals->sum[i] += later->sum[i];
        totals->least[i] = MIN(totals->least[i], later->least[i]);
        totals->most[i] = MAX(totals->most[i], later->most[i]);
    }
    for (int i = 0; i < WY_LIMITS; i++)
        add_margin(&totals->margins[i], later->margins[i]);
    totals->ticks += later->ticks;
    totals->economizer_ticks += later->economizer_ticks;
    totals->partial_economizer_ticks += later->partial_economizer_ticks;
    totals->extended_ticks += later->extended_ticks;
}

/* Minutes in one weather, all of one length. */
typedef struct {
    wy_conditions now;
    wy_tick from, ticks_each;
    int count;
    double readings[BLOCK][WY_READINGS];
} block;

static wy_tick ticks_above(const block *b, wy_limit first, wy_limit last)
{
    wy_tick ticks = 0;
    for (int m = 0; m < b->count; m++) {
        bool is_above = false;
        for (wy_limit i = first; i <= last; i++)
            is_above |= b->readings[m][limited[i]] > b->now.capacity_kw[i];
        ticks += is_above ? b->ticks_each : 0;
    }
    return ticks;
}

static void find_margins(const block *b, wy_plant_totals *totals)
{
    wy_margin *cooling = &totals->margins[WY_COOLING_LIMIT];
    *cooling = (wy_margin){INFINITY, INFINITY};
    for (wy_limit i = 0; i < WY_COOLING_LIMIT; i++) {
        double headroom_kw = b->now.capacity_kw[i] - totals->most[limited[i]];
        totals->margins[i] =
            (wy_margin){b->now.capacity_kw[i], headroom_kw, headroom_kw < 0 ? ticks_above(b, i, i) : 0};
        if (i >= WY_AIR_LIMIT)
            add_margin(cooling, totals->margins[i]);
    }
    cooling->ticks_above = cooling->headroom_kw < 0 ? ticks_above(b, WY_AIR_LIMIT, WY_REJECTION_LIMIT) : 0;
}

WY_VECTORIZED static void sum_readings(const block *restrict b, wy_plant_totals *restrict totals)
{
    for (int m = 0; m < b->count; m++)
        for (int i = 0; i < WY_READINGS; i++) {
            double value = b->readings[m][i];
            totals->sum[i] += value;
            totals->least[i] = MIN(totals->least[i], value);
            totals->most[i] = MAX(totals->most[i], value);
        }
    for (int i = 0; i < WY_READINGS; i++)
        totals->sum[i] *= (double)b->ticks_each;
}

static wy_plant_totals totals_of(const wy_plant *plant, const block *b)
{
    wy_plant_totals totals = wy_plant_totals_none();
    totals.ticks = b->count * b->ticks_each;
    sum_readings(b, &totals);
    find_margins(b, &totals);
    int peak = 0;
    while (b->readings[peak][WY_UTILITY_KW] < totals.most[WY_UTILITY_KW])
        peak++;
    totals.peak_at = (b->from / WY_MINUTE + peak) * WY_MINUTE;

    bool chills = totals.sum[WY_CHILLER_HEAT_KW] > 0;
    if (totals.sum[WY_ECONOMIZER_HEAT_KW] > 0)
        *(chills ? &totals.partial_economizer_ticks : &totals.economizer_ticks) = totals.ticks;
    if (chills && b->now.supply_c > plant->cooling.chillers.max_condenser_c)
        totals.extended_ticks = totals.ticks;
    return totals;
}

wy_plant_totals wy_plant_run(const wy_plant *plant, const double *it_kw, const wy_swing_losses *losses, wy_tick from,
                             wy_tick to, double *facility_kw)
{
    const wy_air *air = wy_plant_air(plant, from);
    wy_plant_totals totals = wy_plant_totals_none();
    block b;
    for (b.from = from; b.from < to; b.from += b.count * b.ticks_each) {
        wy_tick first = b.from / WY_MINUTE;
        while (air[1].from <= first * WY_MINUTE)
            air++;
        b.now = wy_plant_conditions(plant, air);
        b.ticks_each = MIN((first + 1) * WY_MINUTE, to) - b.from;
        wy_tick end = MIN(to / WY_MINUTE, wy_steps(air[1].from, WY_MINUTE));
        b.count = b.ticks_each < WY_MINUTE ? 1 : (int)MIN(end - first, BLOCK);

        for (int m = 0; m < b.count; m++)
            wy_plant_minute(plant, &b.now, it_kw[first + m], b.readings[m]);
        for (int m = 0; losses && m < b.count; m++)
            wy_swing_losses_add(&losses[first + m], b.readings[m]);
        for (int m = b.from % WY_MINUTE != 0; facility_kw && m < b.count; m++)
            facility_kw[first + m] = b.readings[m][WY_UTILITY_KW];
        wy_plant_totals later = totals_of(plant, &b);
        wy_plant_totals_add(&totals, &later);
    }
    return totals;
}
