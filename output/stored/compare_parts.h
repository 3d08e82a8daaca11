/* The parts of a comparison that have files of their own. */
#pragma once

#include "core/result.h"

/* Adds the tables `compared_keys` and `compared_inputs` of a list of results. */
void wy_compare_scenarios(const GPtrArray *runs, wy_result *result);

/* Copies up to a dozen figures that differ by more than rounding from the table `all` into the table `leading`.
 */
void wy_choose_leading_figures(const wy_frame *all, wy_frame *leading);
