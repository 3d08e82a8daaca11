/* The plant backwards: how much IT power a limit at the utility meter allows. */
#pragma once

#include "facility/plant/plant.h"

/* The highest IT power at which a sized plant draws no more than `meter_kw` in the minute that holds `tick`, or 0 if it
 * draws more even without IT. Lowers `*until` to the minute in which the weather next changes. Before and after the
 * period, its first and last weather hold. */
double wy_plant_allowance_kw(const wy_plant *plant, double meter_kw, wy_tick tick, wy_tick *until);
