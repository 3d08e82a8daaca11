/* What a buyer should see beside the answer of a search. */
#pragma once

#include "sim/scenario/scenario.h"

/* Sets the `at_value` figures from the answer's `scenario` and its `runs`, one for each seed, and passes on their
 * warnings. `fine` has the IT load's figures at 0.1 s, if the scenario allows that. `given` has the runs of the
 * scenario as it was given, for the table `changes`, or is NULL. */
void wy_report_at_value(const GPtrArray *runs, const GPtrArray *fine, const GPtrArray *given,
                        const wy_scenario *scenario, wy_result *result);

/* The mean of a figure over a list of results; NAN if one lacks it. */
double wy_mean_of_runs(const GPtrArray *runs, const char *figure);
