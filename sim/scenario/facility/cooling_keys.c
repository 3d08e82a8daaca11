/* The keys of `facility.plant.cooling`. */
#include <math.h>
#include <string.h>

#include "sim/scenario/facility/plant_keys.h"

/* Each of the three loops has some of these. */
typedef struct {
    const wy_yaml *node;
    wy_equipment_keys equipment;
    double supply_c, range_k;
    const wy_power_keys *fans, *pumps;
    wy_rejection_type type;
    double approach_k, evaporation_per_k, concentration_ratio;
} loop_keys;

typedef struct {
    const wy_yaml *node;
    bool enabled;
    double approach_k;
} economizer_keys;

typedef struct {
    const wy_yaml *node;
    wy_equipment_keys equipment;
    double cop;
    wy_items capacity_curve, eir_curve, part_load_curve;
    double min_part_load, max_chilled_c, min_condenser_c, max_condenser_c;
} chiller_keys;

typedef struct wy_cooling_keys {
    const wy_yaml *node;
    double liquid_share;
    const loop_keys *air, *liquid;
    const economizer_keys *economizer;
    const chiller_keys *chillers;
    const loop_keys *rejection;
} cooling_keys;

#define KELVIN .unit = "K", .min = 0.1, .max = 40
#define CELSIUS .unit = "C", .min = 1, .max = 70

static const wy_section fan_or_pump_section = {
    sizeof(wy_power_keys),
    (const wy_key[]){
        WY_POWER_KEYS("What they all draw at full speed.", "The same as a share of the part's rating."),
        {WY_KEY(wy_power_keys, min_speed, FRACTION), "They never run slower; 1 for constant speed.", .max = 1,
         .fallback = "0"},
        {0},
    },
    "power_kw"};

/* clang-format off */
#define LOOP_KEYS(rating_help) \
    WY_RATING_KEYS(loop_keys, rating_help), \
    {WY_KEY(loop_keys, range_k, NUMBER), "How much warmer the water returns.", KELVIN, .required = true}, \
    {WY_KEY(loop_keys, pumps, SECTION), "The loop's pumps.", .section = &fan_or_pump_section, .required = true}
#define SUPPLY_KEY(help) {WY_KEY(loop_keys, supply_c, NUMBER), help, CELSIUS, .required = true}
#define FANS_KEY {WY_KEY(loop_keys, fans, SECTION), "Its fans.", .section = &fan_or_pump_section, .required = true}
/* clang-format on */

static const wy_key air_keys[] = {LOOP_KEYS("The heat that the air handlers can take, without spares."),
                                  SUPPLY_KEY("The chilled water, as it leaves the chillers."),
                                  FANS_KEY,
                                  {0}};
static const wy_key liquid_keys[] = {LOOP_KEYS("The heat that the loop can take, without spares."),
                                     SUPPLY_KEY("The water that goes to the racks."),
                                     {0}};

static const wy_key rejection_keys[] = {
    {WY_KEY(loop_keys, type, CHOICE), "Dry coolers, or evaporative towers.",
     .choices = (const char *const[]){"dry", "tower", NULL}, .required = true},
    LOOP_KEYS("The heat that they reject at their approach and range, without spares."),
    {WY_KEY(loop_keys, approach_k, NUMBER), "How far the water leaves above the dry bulb, or a tower's wet bulb.",
     KELVIN, .required = true},
    FANS_KEY,
    {WY_KEY(loop_keys, evaporation_per_k, NUMBER),
     "The share of a tower's water that evaporates for each K of range. The default is EnergyPlus's.", .max = 0.005,
     .fallback = "0.002"},
    {WY_KEY(loop_keys, concentration_ratio, NUMBER), "Of a tower: the solids in its blowdown / those in its make-up.",
     .min = 1.1, .max = 100},
    {0},
};

static const wy_key economizer_table[] = {
    {WY_KEY(economizer_keys, enabled, FLAG), "Whether it is used.", .fallback = "true"},
    {WY_KEY(economizer_keys, approach_k, NUMBER), "How far it leaves a loop's water above the condenser water.",
     .unit = "K", .max = 40},
    {0},
};

/* The default curves and their limits are set Y of ASHRAE 90.1-2022, Appendix J (water-cooled, positive displacement,
 * over 1,055 kW), from EnergyPlus's data set CodeCompliantEquipment.idf, to six digits. */
static const wy_key chiller_table[] = {
    WY_RATING_KEYS(chiller_keys, "The heat that one chiller takes where its curves give 1."),
    WY_UNIT_KEYS(chiller_keys),
    {WY_KEY(chiller_keys, cop, NUMBER),
     "Heat / electricity at full load there. For the default curves, that is 7 C chilled and 30 C condenser water.",
     .min = 1, .max = 30, .required = true},
    {WY_KEY(chiller_keys, capacity_curve, NUMBER),
     "a to f of a + bx + cx^2 + dy + ey^2 + fxy, for chilled water at x C and condenser water at y C. The default "
     "curves are set Y of ASHRAE 90.1-2022, Appendix J.",
     WY_LIST_OF, .min = -1000, .max = 1000,
     .fallback = "[0.87313, 0.033599, -0.0013912, 0.000961144, -0.000113729, 0.000177892]"},
    {WY_KEY(chiller_keys, eir_curve, NUMBER), "The same for electricity / heat.", WY_LIST_OF, .min = -1000, .max = 1000,
     .fallback = "[0.664854, -0.0290161, 0.00133902, 0.0178233, 0.00000796197, -0.000318321]"},
    {WY_KEY(chiller_keys, part_load_curve, NUMBER),
     "Up to four coefficients, from the constant, of the share of full power at a share of full load.", WY_LIST_OF,
     .min = -1000, .max = 1000, .fallback = "[0.320097, 0.0743563, 0.602938]"},
    {WY_KEY(chiller_keys, min_part_load, FRACTION), "Below it a chiller cycles on and off.", .min = 0.01, .max = 1,
     .fallback = "0.1"},
    {WY_KEY(chiller_keys, max_chilled_c, NUMBER), "Warmer chilled water counts as this.", CELSIUS, .fallback = "16"},
    {WY_KEY(chiller_keys, min_condenser_c, NUMBER), "Colder condenser water counts as this.", CELSIUS,
     .fallback = "12.8"},
    {WY_KEY(chiller_keys, max_condenser_c, NUMBER), "Above it the curves are extended, with a warning.", CELSIUS,
     .fallback = "40"},
    {0},
};

static const wy_key keys[] = {
    {WY_KEY(cooling_keys, liquid_share, FRACTION), "The share of the IT load whose heat goes to the liquid loop.",
     .max = 1, .fallback = "0"},
    {WY_KEY(cooling_keys, air, SECTION), "The air handlers and their chilled water, which take all other heat indoors.",
     .section = &(const wy_section){sizeof(loop_keys), air_keys}, .required = true},
    {WY_KEY(cooling_keys, liquid, SECTION), "The loop to the racks' liquid coolers.",
     .section = &(const wy_section){sizeof(loop_keys), liquid_keys}},
    {WY_KEY(cooling_keys, economizer, SECTION), "Heat exchangers that cool both loops with condenser water.",
     .section = &(const wy_section){sizeof(economizer_keys), economizer_table, "enabled"}},
    {WY_KEY(cooling_keys, chillers, SECTION), "They take what the economizer leaves.",
     .section = &(const wy_section){sizeof(chiller_keys), chiller_table}, .required = true},
    {WY_KEY(cooling_keys, rejection, SECTION), "What cools the condenser water.",
     .section = &(const wy_section){sizeof(loop_keys), rejection_keys}, .required = true},
    {0},
};

const wy_section wy_cooling_section = {sizeof(cooling_keys), keys};

static bool read_fan_or_pump(const wy_power_keys *stated, wy_fan_or_pump *machine, GError **error)
{
    if (!stated)
        return true;
    *machine = (wy_fan_or_pump){stated->power_kw, stated->power_share, stated->min_speed};
    return wy_plant_keys_either(stated->node, "power_kw", "power_share", error);
}

static bool read_loop(const loop_keys *stated, wy_loop *loop, GError **error)
{
    loop->supply_c = stated->supply_c;
    loop->range_k = stated->range_k;
    return wy_equipment_from_keys(stated->node, &stated->equipment, &loop->equipment, error) &&
           read_fan_or_pump(stated->fans, &loop->fans, error) && read_fan_or_pump(stated->pumps, &loop->pumps, error);
}

static bool read_curve(wy_items stated, size_t least, size_t most, double *curve, GError **error)
{
    if (stated.count < least || stated.count > most)
        return wy_fail_at(error, stated.node, "%s has %zu coefficients; give %s%zu", stated.node->key, stated.count,
                          least < most ? "1 to " : "", most);
    memcpy(curve, stated.values, stated.count * sizeof *curve);
    return true;
}

static bool read_chillers(const chiller_keys *stated, wy_chillers *chillers, GError **error)
{
    *chillers = (wy_chillers){.cop = stated->cop,
                              .min_part_load = stated->min_part_load,
                              stated->max_chilled_c,
                              stated->min_condenser_c,
                              stated->max_condenser_c};
    if (stated->min_condenser_c > stated->max_condenser_c)
        return wy_fail_at(error, wy_keys_place(stated->node, "min_condenser_c"),
                          "min_condenser_c is above max_condenser_c; lower it");
    if (!wy_equipment_from_keys(stated->node, &stated->equipment, &chillers->equipment, error) ||
        !read_curve(stated->capacity_curve, 6, 6, chillers->capacity_curve, error) ||
        !read_curve(stated->eir_curve, 6, 6, chillers->eir_curve, error) ||
        !read_curve(stated->part_load_curve, 1, 4, chillers->part_load_curve, error))
        return false;
    for (int percent = 100; percent >= 100 * stated->min_part_load; percent--) {
        double share = wy_chiller_part_power(chillers, percent / 100.0);
        if (share <= 0 || (percent == 100 && fabs(share - 1) > 0.1))
            return wy_fail_at(error, stated->part_load_curve.node,
                              "part_load_curve gives %g at a load of %g; it must be above 0, and near 1 at full load",
                              share, percent / 100.0);
    }
    return true;
}

static bool read_rejection(const loop_keys *stated, wy_cooling *cooling, GError **error)
{
    cooling->type = stated->type;
    cooling->approach_k = stated->approach_k;
    double ratio = stated->concentration_ratio;
    if (stated->type == WY_TOWER && isnan(ratio))
        return wy_fail_at(error, stated->node,
                          "a tower's water depends on concentration_ratio; add it (3 to 5 is usual)");
    if (stated->type == WY_TOWER) /* drift takes the place of as much blowdown */
        cooling->water_l_per_kwh = stated->evaporation_per_k * 3600 / WY_WATER_KJ_PER_L_K * ratio / (ratio - 1);
    return read_loop(stated, &cooling->condenser, error);
}

bool wy_cooling_from_keys(const cooling_keys *stated, wy_cooling *cooling, GError **error)
{
    bool has_economizer = stated->economizer && stated->economizer->enabled, has_liquid = stated->liquid_share > 0;
    cooling->liquid_share = stated->liquid_share;
    cooling->economizer_approach_k = has_economizer ? stated->economizer->approach_k : NAN;
    if (has_economizer && isnan(cooling->economizer_approach_k))
        return wy_fail_at(error, stated->economizer->node, "the economizer has no approach_k; add it");
    if (has_liquid && !stated->liquid)
        return wy_fail_at(error, wy_keys_place(stated->node, "liquid_share"),
                          "liquid_share is %g, but cooling has no liquid loop; describe it, or set the share to 0",
                          stated->liquid_share);
    if (has_liquid && stated->liquid->supply_c < stated->air->supply_c)
        return wy_fail_at(error, wy_keys_place(stated->liquid->node, "supply_c"),
                          "the liquid loop at %g C is colder than the chilled water that cools it, at %g C; raise it",
                          stated->liquid->supply_c, stated->air->supply_c);
    return read_loop(stated->air, &cooling->air, error) &&
           (!has_liquid || read_loop(stated->liquid, &cooling->liquid, error)) &&
           read_chillers(stated->chillers, &cooling->chillers, error) &&
           read_rejection(stated->rejection, cooling, error);
}
