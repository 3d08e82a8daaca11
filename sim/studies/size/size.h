/* Finds the highest, or the lowest, value of a key at which every limit holds on every seed. */
#pragma once

#include "sim/studies/size/search.h"
#include "sim/studies/size/spec.h"

/* A search that finds nothing still has a result, in which `value` is absent and says why. */
wy_result *wy_size(const wy_size_spec *spec, const wy_workers *workers, GError **error);

/* The same in two steps, so that of several searches only one pays for describing its answer. */
typedef struct wy_sizing wy_sizing;

/* Searches. The sizing borrows `spec` and `workers`. */
wy_sizing *wy_sizing_search(const wy_size_spec *spec, const wy_workers *workers, GError **error);
void wy_sizing_free(wy_sizing *sizing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_sizing, wy_sizing_free)

/* What the search found: a result without `at_value` and `changes`, and the answer's trial or NULL. */
const wy_result *wy_sizing_so_far(const wy_sizing *sizing);
const wy_trial *wy_sizing_answer(const wy_sizing *sizing);

/* Runs the answer once more, and `given` to set beside it, and returns the whole result. The caller frees it. */
wy_result *wy_sizing_finish(wy_sizing *sizing, const wy_scenario *given, GError **error);
