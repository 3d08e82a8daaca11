/* Finds the highest, or the lowest, value of a key at which every limit holds on every seed. */
#pragma once

#include "sim/studies/size/spec.h"

/* A search that finds nothing still has a result, in which `value` is absent and says why. */
wy_result *wy_size(const wy_size_spec *spec, const wy_workers *workers, GError **error);
