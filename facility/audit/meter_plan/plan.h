/* The meters that a plant needs for its PUE and its kW a ton, as a tree of plain data. */
#pragma once

#include "core/result.h"
#include "facility/plant/totals.h"

/* The levels of DOE FEMP's metering protocol for HPC data centres. */
typedef enum { WY_SITE_LEVEL, WY_BUILDING_LEVEL, WY_SYSTEM_LEVEL, WY_END_USE_LEVEL } wy_meter_level;
typedef enum { WY_ELECTRIC_METER, WY_FLOW_METER, WY_THERMOMETER, WY_WATER_METER, WY_HEAT_METER } wy_meter_kind;

/* PUE = the facility meters / the IT meters. kW a ton = the cooling meters / the tons of every loop that has a flow, a
 * supply and a return, and of the load meters, which read heat and which no plan needs. WUE = the water meters / the IT
 * meters. The others only check these. */
typedef enum {
    WY_CHECK_ROLE,
    WY_FACILITY_ROLE,
    WY_IT_ROLE,
    WY_COOLING_ROLE,
    WY_FLOW_ROLE,
    WY_SUPPLY_ROLE,
    WY_RETURN_ROLE,
    WY_WATER_ROLE,
    WY_LOAD_ROLE,
} wy_meter_role;

/* The names of those enums as files spell them, and the unit of each kind. Each list is NULL-terminated. */
extern const char *const wy_meter_level_names[], *const wy_meter_kind_names[], *const wy_meter_role_names[],
                                                                                   *const wy_meter_units[];

extern const wy_term wy_meter_plan_terms[];

typedef struct {
    const char *id;
    const char *parent; /* NULL at the top, and for all but electric meters */
    wy_meter_level level;
    wy_meter_kind kind;
    wy_meter_role role;
    const char *loop; /* of a flow meter or a thermometer */
    const char *location, *reads;

    wy_reading reading; /* it shows gain x reading + offset */
    double gain, offset;
    wy_reading loss; /* the share of its reading that its children do not see; 0 if they see all */
} wy_planned_meter;

/* Returns the meters for the parts that a sized plant has: an array of wy_planned_meter, parents first, to unref. */
GArray *wy_meter_plan(const wy_plant *plant);

/* The name of its column in meters.csv: the id and the unit, such as utility_kw. */
wy_label wy_meter_column(const wy_planned_meter *meter);

/* What the meter shows when the plant's reading has that value. */
static inline double wy_meter_shows(const wy_planned_meter *meter, double reading)
{
    return meter->gain * reading + meter->offset;
}

/* Sets the table `meters`, with each one's range over the period, and the figures `formulas.*`. */
void wy_report_meter_plan(const wy_plant *plant, const wy_plant_totals *totals, wy_result *result);

/* The text of a YAML file for `wattyear meters check`, from a finished result that has that table. The caller frees it.
 */
char *wy_meter_tree_text(const wy_result *result);
