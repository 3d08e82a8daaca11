/* The parts of a comparison that have files of their own. */
#pragma once

#include "core/result.h"

/* Adds the tables `compared_keys` and `compared_inputs` of a list of results. */
void wy_compare_scenarios(const GPtrArray *runs, wy_result *result);

/* Puts a dozen of the figures in the table `all`, or as many as differ by more than rounding, into the table `leading`.
 */
void wy_choose_leading_figures(const wy_frame *all, wy_frame *leading);
