/* What a buyer should see beside the answer of a search. */
#pragma once

#include "sim/scenario/scenario.h"

/* Sets the `at_value` figures from the answer's `scenario` and the `runs` of its seeds, and passes on their warnings.
 */
void wy_report_at_value(const GPtrArray *runs, const wy_scenario *scenario, wy_result *result);
