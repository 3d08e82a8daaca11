#include "facility/audit/meter_plan/plan.h"

const char *const wy_meter_level_names[] = {"site", "building", "system", "end-use", NULL};
const char *const wy_meter_kind_names[] = {"electric", "flow", "temperature", "water", "heat", NULL};
const char *const wy_meter_role_names[] = {"check",  "facility", "it",    "cooling", "flow",
                                           "supply", "return",   "water", "load",    NULL};
const char *const wy_meter_units[] = {"kW", "L/s", "C", "L/s", "kW", NULL};

/* What the three meters of a loop are called, and where they sit. */
typedef struct {
    const char *name, *ids[3], *locations[3];
} loop_meters;

static const loop_meters chilled_water = {
    "chilled_water",
    {"chilled_water_flow", "chilled_water_supply", "chilled_water_return"},
    {"Main to the air handlers", "Main to the air handlers", "Main from the air handlers, before the pumps"}};
static const loop_meters liquid = {"liquid",
                                   {"liquid_flow", "liquid_supply", "liquid_return"},
                                   {"Main to the racks", "Main to the racks", "Main from the racks, before the pumps"}};
static const loop_meters condenser = {
    "condenser",
    {"condenser_flow", "condenser_supply", "condenser_return"},
    {"Main from the outdoor coolers", "Main from the outdoor coolers", "Main to the outdoor coolers, after the pumps"}};

static void add(GArray *plan, wy_planned_meter meter)
{
    g_array_append_val(plan, meter);
}

/* Returns its id. */
static const char *add_electric(GArray *plan, wy_planned_meter meter)
{
    meter.gain = 1;
    add(plan, meter);
    return meter.id;
}

static void add_end_use(GArray *plan, const char *id, const char *parent, wy_reading reading, const char *location,
                        const char *reads)
{
    add_electric(plan, (wy_planned_meter){id, parent, WY_END_USE_LEVEL, .location = location, reads, reading});
}

/* The condenser's water only checks the others, and its supply is a reading of its own. */
static void add_loop(GArray *plan, const loop_meters *names, const wy_loop *loop, wy_reading heat)
{
    bool is_load = names != &condenser;
    const char *const reads[] = {"Flow of water", "Supply temperature", "Return temperature"};
    const double gains[] = {1 / (WY_WATER_KJ_PER_L_K * loop->range_k), !is_load, !is_load};
    double supply_c = is_load ? loop->supply_c : 0;
    const double offsets[] = {0, supply_c, supply_c + loop->range_k};
    for (int i = 0; i < 3; i++)
        add(plan, (wy_planned_meter){names->ids[i], NULL, WY_SYSTEM_LEVEL, i ? WY_THERMOMETER : WY_FLOW_METER,
                                     is_load ? WY_FLOW_ROLE + i : WY_CHECK_ROLE, names->name, names->locations[i],
                                     reads[i], i ? WY_CONDENSER_SUPPLY_C : heat, gains[i], offsets[i]});
}

static void add_cooling(GArray *plan, const wy_cooling *cooling, const char *board)
{
    bool has_liquid = cooling->liquid_share > 0;
    add_end_use(plan, "air_handlers", board, WY_AIR_FANS_KW, "Feeder to the air handlers", "Fans in the hall");
    const char *feeder =
        add_electric(plan, (wy_planned_meter){"cooling_plant", board, WY_SYSTEM_LEVEL, .role = WY_COOLING_ROLE,
                                              .location = "Feeder to the cooling plant",
                                              "Chillers, pumps, outdoor fans", WY_COOLING_PLANT_KW});
    add_end_use(plan, "chillers", feeder, WY_CHILLERS_KW, "Chillers' starters", "Compressors");
    add_end_use(plan, "chilled_water_pumps", feeder, WY_CHILLED_PUMPS_KW, "Pumps' drives", "Chilled-water pumps");
    if (has_liquid)
        add_end_use(plan, "liquid_pumps", feeder, WY_LIQUID_PUMPS_KW, "Pumps' drives", "Liquid-loop pumps");
    add_end_use(plan, "condenser_pumps", feeder, WY_CONDENSER_PUMPS_KW, "Pumps' drives", "Condenser-water pumps");
    add_end_use(plan, "rejection_fans", feeder, WY_REJECTION_FANS_KW, "Fans' drives",
                cooling->type == WY_TOWER ? "Tower fans" : "Dry-cooler fans");

    add_loop(plan, &chilled_water, &cooling->air, WY_AIR_HEAT_KW);
    if (has_liquid)
        add_loop(plan, &liquid, &cooling->liquid, WY_LIQUID_HEAT_KW);
    add_loop(plan, &condenser, &cooling->condenser, WY_REJECTED_HEAT_KW);
    if (cooling->type == WY_TOWER)
        add(plan, (wy_planned_meter){"makeup_water", NULL, WY_BUILDING_LEVEL, WY_WATER_METER, WY_WATER_ROLE, NULL,
                                     "Make-up line to the towers", "Evaporation, drift and blowdown",
                                     WY_REJECTED_HEAT_KW, cooling->water_l_per_kwh / 3600});
}

GArray *wy_meter_plan(const wy_plant *plant)
{
    GArray *plan = g_array_new(FALSE, FALSE, sizeof(wy_planned_meter));
    const char *utility =
        add_electric(plan, (wy_planned_meter){"utility", NULL, WY_SITE_LEVEL, .role = WY_FACILITY_ROLE,
                                              .location = "Service entrance, before the transformers", "The whole site",
                                              WY_UTILITY_KW, .loss = WY_TRANSFORMER_LOSS_SHARE});
    const char *board = add_electric(plan, (wy_planned_meter){"switchboard", utility, WY_BUILDING_LEVEL,
                                                              .location = "Incomers of the main switchboard",
                                                              "The whole building", WY_SWITCHBOARD_KW});
    const char *feed = board;
    if (plant->ups.equipment.units)
        feed = add_electric(plan, (wy_planned_meter){"ups_input", feed, WY_SYSTEM_LEVEL,
                                                     .location = "Feeder to the UPS", "IT, with UPS and PDU losses",
                                                     WY_UPS_INPUT_KW, .loss = WY_UPS_LOSS_SHARE});
    if (plant->pdu.equipment.units)
        feed =
            add_electric(plan, (wy_planned_meter){"pdu_input", feed, WY_SYSTEM_LEVEL,
                                                  .location = "Feeder to the PDUs, after any UPS",
                                                  "IT, with PDU losses", WY_UPS_OUTPUT_KW, .loss = WY_PDU_LOSS_SHARE});
    add_electric(plan, (wy_planned_meter){"it", feed, WY_END_USE_LEVEL, .role = WY_IT_ROLE,
                                          .location = "Circuits to the racks, after any PDU",
                                          "Servers, switches, storage", WY_IT_KW});
    if (plant->fixed_kw > 0)
        add_end_use(plan, "fixed_loads", board, WY_FIXED_KW, "Feeder to the house panels", "Lighting and the like");
    if (plant->has_cooling)
        add_cooling(plan, &plant->cooling, board);
    return plan;
}

wy_label wy_meter_column(const wy_planned_meter *meter)
{
    static const char *const endings[] = {"kw", "l_per_s", "c", "l_per_s"};
    wy_label name;
    g_snprintf(name.text, sizeof name.text, "%s_%s", meter->id, endings[meter->kind]);
    return name;
}
