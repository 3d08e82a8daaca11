#include "sim/scenario/facility/plant_keys.h"

#include <math.h>

typedef struct {
    const wy_yaml *node;
    double load, value;
} point_keys;

typedef struct wy_stage_keys {
    const wy_yaml *node;
    wy_equipment_keys equipment;
    wy_items efficiency;
} stage_keys;

#define POINT_FORM "write each point as {load: 0.5, value: 0.96}"

const char *const wy_redundancy_names[] = {"N", "N+1", "2N", NULL};

static const wy_section point_section = {
    sizeof(point_keys),
    (const wy_key[]){
        {WY_KEY(point_keys, load, FRACTION), "The output, as a share of a unit's rating.", .min = 0.001, .max = 1.5,
         .fallback = "1"},
        {WY_KEY(point_keys, value, FRACTION), "Output / input at that load.", .min = 0.1, .max = 1, .required = true},
        {0},
    },
    "value"};

static const wy_section stage_section = {
    sizeof(stage_keys), (const wy_key[]){
                            WY_RATING_KEYS(stage_keys, "The output of one unit: its kVA times the power factor."),
                            WY_UNIT_KEYS(stage_keys),
                            {WY_KEY(stage_keys, efficiency, SECTION),
                             "A data sheet's points, in rising order of load. One holds at any load.", WY_LIST_OF,
                             .section = &point_section, .required = true},
                            {0},
                        }};

static const wy_section fixed_section = {
    sizeof(wy_power_keys),
    (const wy_key[]){WY_POWER_KEYS("What it draws at all times.", "The same as a share of design_it_kw."), {0}},
    "power_kw"};

const wy_section wy_plant_section = {
    sizeof(wy_plant_keys),
    (const wy_key[]){
        {WY_KEY(wy_plant_keys, base, TEXT),
         "reference: starts from the built-in, hypothetical plant, which sizes itself. Other keys change its values."},
        {WY_KEY(wy_plant_keys, hypothetical, FLAG), "Marks the values as assumed, which every output then says."},
        {WY_KEY(wy_plant_keys, design_it_kw, NUMBER),
         "The IT load that sizing_factor and power_share start from; by default, it.peak_rated_kw.", .unit = "kW",
         .min = 0.001, .max = 1e9},
        {WY_KEY(wy_plant_keys, pdu, SECTION), "The power distribution units, which feed the IT load.",
         .section = &stage_section},
        {WY_KEY(wy_plant_keys, ups, SECTION), "The UPS, which feeds the PDUs.", .section = &stage_section},
        {WY_KEY(wy_plant_keys, transformer, SECTION), "The transformers, which feed the UPS and all else.",
         .section = &stage_section},
        {WY_KEY(wy_plant_keys, cooling, SECTION), "What takes the heat outdoors.", .section = &wy_cooling_section},
        {WY_KEY(wy_plant_keys, fixed, SECTION), "Lighting and other constant loads, by name.", WY_MAP_OF,
         .section = &fixed_section},
        {0},
    },
    "base"};

bool wy_plant_check_points(const wy_yaml *plant, GError **error)
{
    for (size_t i = 0; i < wy_yaml_count(plant); i++) {
        const wy_yaml *points = wy_yaml_get(wy_yaml_at(plant, i), "efficiency");
        const wy_yaml *first = wy_yaml_count(points) ? wy_yaml_at(points, 0) : NULL;
        if (first && (first->key ? g_ascii_isdigit(*first->key) : first->kind == WY_LIST))
            return wy_fail_at(error, first,
                              "the points of efficiency do not name their numbers; in a list, " POINT_FORM);
    }
    return true;
}

bool wy_plant_keys_either(const wy_yaml *node, const char *key, const char *other, GError **error)
{
    if (wy_yaml_get(node, key) || wy_yaml_get(node, other))
        return true;
    return wy_fail_at(error, node, "%s has neither %s nor %s; state one", node->key, key, other);
}

bool wy_equipment_from_keys(const wy_yaml *node, const wy_equipment_keys *keys, wy_equipment *equipment, GError **error)
{
    *equipment = (wy_equipment){(int)MAX(keys->units, 1), keys->redundancy, keys->rating_kw, keys->sizing_factor};
    return wy_plant_keys_either(node, "rating_kw", "sizing_factor", error);
}

static bool read_stage(const stage_keys *keys, wy_power_stage *stage, GError **error)
{
    if (!keys)
        return true;
    size_t count = keys->efficiency.count;
    if (count < 1 || count > WY_MOST_EFFICIENCY_POINTS)
        return wy_fail_at(error, keys->efficiency.node, "%s has %zu points of efficiency; give 1 to %d",
                          keys->node->key, count, WY_MOST_EFFICIENCY_POINTS);
    double loads[WY_MOST_EFFICIENCY_POINTS], efficiencies[WY_MOST_EFFICIENCY_POINTS];
    for (size_t i = 0; i < count; i++) {
        const point_keys *point = wy_item(keys->efficiency, const point_keys *, i);
        if (i && point->load <= loads[i - 1])
            return wy_fail_at(error, point->node,
                              "a load of %g follows one of %g; " POINT_FORM ", in rising order of load", point->load,
                              loads[i - 1]);
        loads[i] = point->load;
        efficiencies[i] = point->value;
    }
    wy_power_stage_fit(stage, count, loads, efficiencies);
    return wy_equipment_from_keys(keys->node, &keys->equipment, &stage->equipment, error);
}

bool wy_plant_from_keys(const wy_plant_keys *keys, wy_plant *plant, GError **error)
{
    plant->design_it_kw = keys->design_it_kw;
    plant->has_cooling = keys->cooling;
    for (size_t i = 0; i < keys->fixed.count; i++) {
        const wy_power_keys *load = wy_item(keys->fixed, const wy_power_keys *, i);
        if (!wy_plant_keys_either(load->node, "power_kw", "power_share", error))
            return false;
        plant->fixed_kw += fmax(load->power_kw, 0); /* fmax passes over the one that is unset */
        plant->fixed_share += fmax(load->power_share, 0);
    }
    return read_stage(keys->pdu, &plant->pdu, error) && read_stage(keys->ups, &plant->ups, error) &&
           read_stage(keys->transformer, &plant->transformer, error) &&
           (!keys->cooling || wy_cooling_from_keys(keys->cooling, &plant->cooling, error));
}
