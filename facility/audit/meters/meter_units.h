/* The units in which a site's meters read. Each converts to that of its kind in wy_meter_units. */
#pragma once

#include "facility/audit/meter_plan/plan.h"
#include "readers/series/quantity.h"

#define WY_METER_UNIT_LIST "W, kW, MW, Wh, kWh, MWh, tons, ton-h, Btu/h, L/s, L/min, m3/h, gpm, L, m3, gal, C or F"

/* NULL-terminated. */
extern const wy_quantity *const wy_metered_quantities[];

/* The kind of a meter that says no more than its unit. */
wy_meter_kind wy_kind_of_unit(const wy_unit *unit);
/* The reading that converts to 0, as 32 F does. */
double wy_unit_zero(const wy_unit *unit);
