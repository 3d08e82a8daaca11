/* The keys of `facility.plant`, and the plant that they describe. */
#pragma once

#include "core/keys/keys.h"
#include "facility/plant/plant.h"

typedef struct {
    const wy_yaml *node;
    const char *base;
    bool hypothetical;
    double design_it_kw;
    const struct wy_stage_keys *pdu, *ups, *transformer;
    const struct wy_cooling_keys *cooling;
    wy_items fixed;
} wy_plant_keys;

extern const wy_section wy_plant_section, wy_cooling_section;

/* Each fills in a zeroed struct from bound keys. The plant is left without its contract and weather, and unsized. */
bool wy_plant_from_keys(const wy_plant_keys *keys, wy_plant *plant, GError **error);
bool wy_cooling_from_keys(const struct wy_cooling_keys *keys, wy_cooling *cooling, GError **error);

/* The keys that rate a part, in a field `equipment` of its struct. */
typedef struct {
    double rating_kw, sizing_factor;
    int64_t units;
    wy_redundancy redundancy;
} wy_equipment_keys;

/* The keys of a fixed load, and with `min_speed` those of fans or pumps. */
typedef struct {
    const wy_yaml *node;
    double power_kw, power_share, min_speed;
} wy_power_keys;

extern const char *const wy_redundancy_names[];

#define WY_EQUIPMENT_KEY(owner, field, kind) \
    .name = #field, .offset = offsetof(owner, equipment.field), .type = WY_KEY_##kind

/* clang-format off */
#define WY_RATING_KEYS(owner, help) \
    {WY_EQUIPMENT_KEY(owner, rating_kw, NUMBER), help, \
     .unit = "kW", .min = 0.001, .max = 1e9, .alternative = 1}, \
    {WY_EQUIPMENT_KEY(owner, sizing_factor, NUMBER), \
     "Rates the whole, without spares, at this multiple of its load at design_it_kw.", \
     .min = 0.01, .max = 100, .alternative = 1}

#define WY_UNIT_KEYS(owner) \
    {WY_EQUIPMENT_KEY(owner, units, INTEGER), "N: how many units there are without the spares.", \
     .min = 1, .max = 100000, .fallback = "1"}, \
    {WY_EQUIPMENT_KEY(owner, redundancy, CHOICE), "No spare, one, or as many again.", \
     .choices = wy_redundancy_names, .fallback = "N"}

#define WY_POWER_KEYS(help, share_help) \
    {WY_KEY(wy_power_keys, power_kw, NUMBER), help, .unit = "kW", .max = 1e9, .alternative = 1}, \
    {WY_KEY(wy_power_keys, power_share, FRACTION), share_help, .max = 0.5, .alternative = 1}
/* clang-format on */

/* Fails unless the bound section `node` has one of two keys. */
bool wy_plant_keys_either(const wy_yaml *node, const char *key, const char *other, GError **error);

/* Fails unless the part has a rating or a sizing factor. A part whose section has no key `units` has one unit. */
bool wy_equipment_from_keys(const wy_yaml *node, const wy_equipment_keys *keys, wy_equipment *equipment,
                            GError **error);

/* Before binding: fails if points of efficiency are written as pairs, or as a map by load. Binding would refuse them
 * too, but without naming the cause. `plant` may be NULL. */
bool wy_plant_check_points(const wy_yaml *plant, GError **error);
