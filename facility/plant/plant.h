/* What lies between the IT load and the utility meter: the power chain, the cooling and the fixed loads.
 *
 *     utility - transformer - switchboard -+- UPS - PDUs - IT
 *                                          +- air handlers, fixed loads
 *                                          +- pumps, chillers, tower or dry cooler
 *
 * Every minute is a steady state. docs/model/facility.md has the equations and their sources. */
#pragma once

#include "facility/plant/parts.h"
#include "facility/plant/weather.h"

/* The heat that a litre of water takes up for each kelvin, in kJ, and a ton of refrigeration in kW. */
#define WY_WATER_KJ_PER_L_K 4.186
#define WY_KW_PER_TON 3.516853

/* Water that carries heat. Its flow follows the heat, so that its range stays the same. */
typedef struct {
    wy_equipment equipment; /* one unit, rated in kW of heat */
    double supply_c, range_k;
    wy_fan_or_pump fans, pumps;
} wy_loop;

typedef enum { WY_DRY_COOLER, WY_TOWER } wy_rejection_type;

typedef struct {
    double liquid_share; /* of the IT load; the rest, and all other heat indoors, goes to the air */
    wy_loop air, liquid;
    double economizer_approach_k; /* of its heat exchangers; NAN if there is none */
    wy_chillers chillers;
    wy_loop condenser; /* its supply follows the weather */
    wy_rejection_type type;
    double approach_k;      /* to the dry bulb, or in a tower to the wet bulb */
    double water_l_per_kwh; /* of heat rejected */
} wy_cooling;

typedef struct {
    wy_power_stage pdu, ups, transformer;
    bool has_cooling;
    wy_cooling cooling;
    double fixed_kw, fixed_share; /* sizing adds that share of the design IT load to the first */
    double design_it_kw;
    const wy_weather *weather; /* borrowed; NULL without cooling */
} wy_plant;

/* Gives every part that lacks a rating its own, from what it carries at the design IT load without the economizer and
 * with the chillers at their rated COP. */
void wy_plant_size(wy_plant *plant);

/* Fails if the chillers' curves give no capacity or no power in the plant's weather. The message names no place. */
bool wy_plant_check(const wy_plant *plant, GError **error);

/* What can be read off a plant in a minute. */
typedef enum {
    WY_IT_KW,
    WY_UPS_OUTPUT_KW,
    WY_UPS_INPUT_KW,
    WY_COOLING_PLANT_KW, /* chillers, pumps and the fans outdoors */
    WY_SWITCHBOARD_KW,
    WY_UTILITY_KW,

    WY_PDU_LOSS_KW, /* from here to the rejection fans: the overhead */
    WY_UPS_LOSS_KW,
    WY_TRANSFORMER_LOSS_KW,
    WY_FIXED_KW,
    WY_AIR_FANS_KW,
    WY_CHILLED_PUMPS_KW,
    WY_LIQUID_PUMPS_KW,
    WY_CHILLERS_KW,
    WY_CONDENSER_PUMPS_KW,
    WY_REJECTION_FANS_KW,

    WY_AIR_HEAT_KW, /* these two as they come from the hall, before their pumps' heat */
    WY_LIQUID_HEAT_KW,
    WY_ECONOMIZER_HEAT_KW,
    WY_CHILLER_HEAT_KW,
    WY_REJECTED_HEAT_KW,

    WY_DRY_BULB_C,
    WY_WET_BULB_C,
    WY_CONDENSER_SUPPLY_C,

    WY_PDU_LOSS_SHARE, /* of each stage's input */
    WY_UPS_LOSS_SHARE,
    WY_TRANSFORMER_LOSS_SHARE,
    WY_READINGS
} wy_reading;

typedef enum {
    WY_CONTRACT_LIMIT, /* which no plant sets, as it is held against the load after storage */
    WY_TRANSFORMER_LIMIT,
    WY_UPS_LIMIT,
    WY_PDU_LIMIT,
    WY_AIR_LIMIT,
    WY_LIQUID_LIMIT,
    WY_CHILLER_LIMIT,
    WY_REJECTION_LIMIT,
    WY_COOLING_LIMIT, /* in each minute, the one of the four before it that has the least headroom */
    WY_LIMITS
} wy_limit;

/* What follows from the weather alone, and so holds for many minutes. */
typedef struct {
    wy_air air;
    double supply_c;              /* of the condenser water */
    double air_free, liquid_free; /* the shares of each loop's heat that the economizer takes */
    wy_chiller_point chiller;
    double capacity_kw[WY_COOLING_LIMIT]; /* infinite where there is no limit */
} wy_conditions;

/* The air of the minute that holds `tick`. The next change is at the `from` of the one after it. */
const wy_air *wy_plant_air(const wy_plant *plant, wy_tick tick);

/* What follows from that air. */
wy_conditions wy_plant_conditions(const wy_plant *plant, const wy_air *air);

/* Fills in the WY_READINGS readings `r` of a sized plant. */
void wy_plant_minute(const wy_plant *plant, const wy_conditions *now, double it_kw, double *r);
