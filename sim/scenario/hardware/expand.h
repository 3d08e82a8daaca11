/* Pools that name their `hardware`, and what a result says of the values that they take from it. */
#pragma once

#include "core/result.h"

extern const wy_term wy_hardware_terms[];

/* Before binding: gives each such pool the values that it does not state itself, and notes their kinds and sources. */
bool wy_pools_expand_hardware(wy_yaml *scenario, wy_result *notes, GError **error);
