#include "facility/audit/meters/meter_units.h"

#define LITRES_PER_GALLON 3.785411784
#define BTU_H_PER_TON 12000

/* Such short words could mean anything within a name, so they count only at its end. */
#define LAST(letters) "(?<![a-z0-9/])(?<!per[ _])(" letters ")[]) ]*$"
#define PER "[ _]*(/|per)[ _]*"
#define HOUR "h(r|our)?s?"
#define CUBIC_METRES "m[3\u00B3]"

static const wy_unit heats[] = {
    {"ton-h", LAST("(tons?|rt)[ _-]?" HOUR), WY_KW_PER_TON, true},
    {"tons", LAST("tons?|rt|tr"), WY_KW_PER_TON},
    {"Btu/h", LAST("btu" PER HOUR), WY_KW_PER_TON / BTU_H_PER_TON},
    {0},
};

static const wy_unit waters[] = {
    {"L/s", LAST("l" PER "s(ec)?|lps"), 1},
    {"L/min", LAST("l" PER "min|lpm"), 1.0 / 60},
    {"m3/h", LAST(CUBIC_METRES PER HOUR), 1 / 3.6},
    {"gpm", LAST("gpm|gal" PER "min"), LITRES_PER_GALLON / 60},
    {"L", LAST("l|lit(re|er)s"), 1.0 / 3600, true},
    {"m3", LAST(CUBIC_METRES), 1 / 3.6, true},
    {"gal", LAST("gal(lons)?"), LITRES_PER_GALLON / 3600, true},
    {0},
};

static const wy_unit temperatures[] = {
    {"C", LAST("(deg)?c|celsius"), 1}, {"F", LAST("(deg)?f|fahrenheit"), 1 / 1.8}, {0}};

static const wy_quantity heat = {"heat", heats}, water = {"water", waters}, temperature = {"temperature", temperatures};

const wy_quantity *const wy_metered_quantities[] = {&wy_power, &heat, &water, &temperature, NULL};

wy_meter_kind wy_kind_of_unit(const wy_unit *unit)
{
    static const wy_meter_kind kinds[] = {WY_ELECTRIC_METER, WY_HEAT_METER, WY_FLOW_METER};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (const wy_unit *known = wy_metered_quantities[i]->units; known->name; known++)
            if (known == unit)
                return kinds[i];
    return WY_THERMOMETER;
}

double wy_unit_zero(const wy_unit *unit)
{
    return g_str_equal(unit->name, "F") ? 32 : 0;
}
