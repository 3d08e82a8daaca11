/* The peaks that a store should aim at: those at which demand charges and energy cost least together. */
#pragma once

#include "facility/storage/plan.h"

/* Sets the caps of the months [first, end), which are one or two, for the least cost over a horizon that holds what is
 * left of them. No cap is below what was reached, or what the ratchet and the contract bill anyway. */
void wy_caps_choose(const wy_store_plan *plan, size_t first, size_t end, wy_horizon horizon);

/* The highest load that the planner was told of in the horizon, under one cap of a month. */
double wy_caps_highest_load(const wy_store_plan *plan, size_t month, size_t cap, wy_horizon horizon);
