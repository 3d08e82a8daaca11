#include "facility/plant/plant.h"

#include <math.h>
#include <string.h>

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double capacity_kw(const wy_equipment *equipment)
{
    return equipment->units && equipment->rating_kw > 0 ? wy_equipment_kw(equipment) : INFINITY;
}

/* The economizer cools the returning water as far as it can, and chillers do the rest. */
static double free_share(const wy_cooling *cooling, const wy_loop *loop, double water_c)
{
    if (isnan(cooling->economizer_approach_k) || !loop->equipment.units)
        return 0;
    double lacking = (water_c + cooling->economizer_approach_k - loop->supply_c) / loop->range_k;
    return lacking < 1e-12 ? 1 : MAX(1 - lacking, 0);
}

static void add_weather(wy_conditions *now, const wy_cooling *cooling)
{
    double sink_c = cooling->type == WY_TOWER ? now->air.wet_bulb_c : now->air.dry_bulb_c;
    double coldest_useful_c =
        fmin(cooling->air.supply_c - cooling->economizer_approach_k, cooling->chillers.min_condenser_c);
    now->supply_c = MAX(sink_c + cooling->approach_k, coldest_useful_c);
    now->air_free = free_share(cooling, &cooling->air, now->supply_c);
    now->liquid_free = free_share(cooling, &cooling->liquid, now->supply_c);
    now->chiller = wy_chiller_at(&cooling->chillers, cooling->air.supply_c, now->supply_c);

    /* At one effectiveness, the same air takes more heat the colder it is than the water that comes in. */
    double range_k = cooling->condenser.range_k;
    now->capacity_kw[WY_REJECTION_LIMIT] *= (now->supply_c + range_k - sink_c) / (cooling->approach_k + range_k);
    now->capacity_kw[WY_CHILLER_LIMIT] *= now->chiller.capacity;
}

const wy_air *wy_plant_air(const wy_plant *plant, wy_tick tick)
{
    static const wy_air no_weather[] = {{0}, {WY_NEVER}};
    return plant->has_cooling ? wy_weather_at(plant->weather, tick - tick % WY_MINUTE) : no_weather;
}

wy_conditions wy_plant_conditions(const wy_plant *plant, const wy_air *air)
{
    const wy_cooling *cooling = &plant->cooling;
    const wy_equipment *ups = &plant->ups.equipment;
    wy_conditions now = {*air, .capacity_kw = {
                                   [WY_CONTRACT_LIMIT] = INFINITY,
                                   [WY_TRANSFORMER_LIMIT] = capacity_kw(&plant->transformer.equipment),
                                   [WY_UPS_LIMIT] = capacity_kw(ups),
                                   [WY_PDU_LIMIT] = capacity_kw(&plant->pdu.equipment),
                                   [WY_AIR_LIMIT] = capacity_kw(&cooling->air.equipment),
                                   [WY_LIQUID_LIMIT] = capacity_kw(&cooling->liquid.equipment),
                                   [WY_CHILLER_LIMIT] = capacity_kw(&cooling->chillers.equipment),
                                   [WY_REJECTION_LIMIT] = capacity_kw(&cooling->condenser.equipment),
                               }};
    if (ups->units && ups->redundancy == WY_N)
        now.capacity_kw[WY_UPS_LIMIT] -= ups->rating_kw;
    if (plant->has_cooling)
        add_weather(&now, cooling);
    return now;
}

/* The steps of a minute each add to its readings, in the order in which power and heat follow from the IT load. */

static void feed_it(const wy_plant *plant, double *r)
{
    r[WY_PDU_LOSS_KW] = wy_power_stage_loss_kw(&plant->pdu, r[WY_IT_KW]);
    r[WY_UPS_OUTPUT_KW] = r[WY_IT_KW] + r[WY_PDU_LOSS_KW];
    r[WY_UPS_LOSS_KW] = wy_power_stage_loss_kw(&plant->ups, r[WY_UPS_OUTPUT_KW]);
    r[WY_UPS_INPUT_KW] = r[WY_UPS_OUTPUT_KW] + r[WY_UPS_LOSS_KW];
    r[WY_FIXED_KW] = plant->fixed_kw;
}

static double flow_of(const wy_loop *loop, double heat_kw)
{
    return ratio(heat_kw, loop->equipment.rating_kw);
}

static double room_heat_kw(const wy_cooling *cooling, const double *r)
{
    return r[WY_UPS_INPUT_KW] - cooling->liquid_share * r[WY_IT_KW] + r[WY_FIXED_KW];
}

static void gather_heat(const wy_cooling *cooling, double *r)
{
    double room_kw = room_heat_kw(cooling, r);
    r[WY_AIR_FANS_KW] = wy_fan_or_pump_kw(&cooling->air.fans, flow_of(&cooling->air, room_kw));
    r[WY_AIR_HEAT_KW] = room_kw + r[WY_AIR_FANS_KW];
    r[WY_LIQUID_HEAT_KW] = cooling->liquid_share * r[WY_IT_KW];
    r[WY_CHILLED_PUMPS_KW] = wy_fan_or_pump_kw(&cooling->air.pumps, flow_of(&cooling->air, r[WY_AIR_HEAT_KW]));
    r[WY_LIQUID_PUMPS_KW] = wy_fan_or_pump_kw(&cooling->liquid.pumps, flow_of(&cooling->liquid, r[WY_LIQUID_HEAT_KW]));
}

static void chill(const wy_cooling *cooling, const wy_conditions *now, double *r)
{
    double air_kw = r[WY_AIR_HEAT_KW] + r[WY_CHILLED_PUMPS_KW];
    double liquid_kw = r[WY_LIQUID_HEAT_KW] + r[WY_LIQUID_PUMPS_KW];
    r[WY_ECONOMIZER_HEAT_KW] = now->air_free * air_kw + now->liquid_free * liquid_kw;
    r[WY_CHILLER_HEAT_KW] = (1 - now->air_free) * air_kw + (1 - now->liquid_free) * liquid_kw;
    r[WY_CHILLERS_KW] = wy_chillers_kw(&cooling->chillers, now->chiller, r[WY_CHILLER_HEAT_KW]);
}

static void reject(const wy_cooling *cooling, double capacity, double *r)
{
    double heat_kw = r[WY_ECONOMIZER_HEAT_KW] + r[WY_CHILLER_HEAT_KW] + r[WY_CHILLERS_KW];
    r[WY_CONDENSER_PUMPS_KW] = wy_fan_or_pump_kw(&cooling->condenser.pumps, flow_of(&cooling->condenser, heat_kw));
    r[WY_REJECTED_HEAT_KW] = heat_kw + r[WY_CONDENSER_PUMPS_KW];
    r[WY_REJECTION_FANS_KW] = wy_fan_or_pump_kw(&cooling->condenser.fans, r[WY_REJECTED_HEAT_KW] / capacity);
    r[WY_COOLING_PLANT_KW] = r[WY_CHILLED_PUMPS_KW] + r[WY_LIQUID_PUMPS_KW] + r[WY_CHILLERS_KW] +
                             r[WY_CONDENSER_PUMPS_KW] + r[WY_REJECTION_FANS_KW];
}

static void feed_site(const wy_plant *plant, double *r)
{
    r[WY_SWITCHBOARD_KW] = r[WY_UPS_INPUT_KW] + r[WY_FIXED_KW] + r[WY_AIR_FANS_KW] + r[WY_COOLING_PLANT_KW];
    r[WY_TRANSFORMER_LOSS_KW] = wy_power_stage_loss_kw(&plant->transformer, r[WY_SWITCHBOARD_KW]);
    r[WY_UTILITY_KW] = r[WY_SWITCHBOARD_KW] + r[WY_TRANSFORMER_LOSS_KW];
    r[WY_PDU_LOSS_SHARE] = ratio(r[WY_PDU_LOSS_KW], r[WY_UPS_OUTPUT_KW]);
    r[WY_UPS_LOSS_SHARE] = ratio(r[WY_UPS_LOSS_KW], r[WY_UPS_INPUT_KW]);
    r[WY_TRANSFORMER_LOSS_SHARE] = ratio(r[WY_TRANSFORMER_LOSS_KW], r[WY_UTILITY_KW]);
}

static void size_loop(wy_loop *loop, double heat_kw)
{
    wy_equipment_size(&loop->equipment, heat_kw);
    for (wy_fan_or_pump **mover = (wy_fan_or_pump *[]){&loop->fans, &loop->pumps, NULL}; *mover; mover++)
        if (isnan((*mover)->power_kw))
            (*mover)->power_kw = (*mover)->power_share * loop->equipment.rating_kw;
}

static void size_cooling(wy_cooling *cooling, double *r)
{
    size_loop(&cooling->air, room_heat_kw(cooling, r));
    size_loop(&cooling->liquid, cooling->liquid_share * r[WY_IT_KW]);
    gather_heat(cooling, r);
    r[WY_CHILLER_HEAT_KW] = r[WY_AIR_HEAT_KW] + r[WY_CHILLED_PUMPS_KW] + r[WY_LIQUID_HEAT_KW] + r[WY_LIQUID_PUMPS_KW];
    wy_equipment_size(&cooling->chillers.equipment, r[WY_CHILLER_HEAT_KW]);
    r[WY_CHILLERS_KW] = r[WY_CHILLER_HEAT_KW] / cooling->chillers.cop;
    size_loop(&cooling->condenser, r[WY_CHILLER_HEAT_KW] + r[WY_CHILLERS_KW]);
    reject(cooling, cooling->condenser.equipment.rating_kw, r);
}

void wy_plant_size(wy_plant *plant)
{
    double design_it_kw = plant->design_it_kw;
    plant->fixed_kw += plant->fixed_share * design_it_kw;
    plant->fixed_share = 0;
    wy_equipment_size(&plant->pdu.equipment, design_it_kw);
    wy_equipment_size(&plant->ups.equipment, design_it_kw + wy_power_stage_loss_kw(&plant->pdu, design_it_kw));
    double r[WY_READINGS] = {[WY_IT_KW] = design_it_kw};
    feed_it(plant, r);
    if (plant->has_cooling)
        size_cooling(&plant->cooling, r);
    feed_site(plant, r);
    wy_equipment_size(&plant->transformer.equipment, r[WY_SWITCHBOARD_KW]);
}

bool wy_plant_check(const wy_plant *plant, GError **error)
{
    if (!plant->has_cooling)
        return true;
    for (const wy_air *air = wy_weather_at(plant->weather, 0); air->from < WY_NEVER; air++) {
        wy_conditions now = wy_plant_conditions(plant, air);
        if (now.chiller.capacity < 0.01 || now.chiller.power <= 0)
            return wy_fail(error,
                           "the chillers' curves give no %s with condenser water at %.1f C; their coefficients must be "
                           "for C, and give 1 at the rating",
                           now.chiller.capacity < 0.01 ? "capacity" : "power", now.supply_c);
    }
    return true;
}

void wy_plant_minute(const wy_plant *plant, const wy_conditions *now, double it_kw, double *r)
{
    if (!plant->has_cooling)
        memset(r, 0, WY_READINGS * sizeof *r);
    r[WY_IT_KW] = it_kw;
    feed_it(plant, r);
    if (plant->has_cooling) {
        r[WY_DRY_BULB_C] = now->air.dry_bulb_c;
        r[WY_WET_BULB_C] = now->air.wet_bulb_c;
        r[WY_CONDENSER_SUPPLY_C] = now->supply_c;
        gather_heat(&plant->cooling, r);
        chill(&plant->cooling, now, r);
        reject(&plant->cooling, now->capacity_kw[WY_REJECTION_LIMIT], r);
    }
    feed_site(plant, r);
}
