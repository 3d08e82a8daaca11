/* What the answer of a search changes from the scenario as it was given. */
#pragma once

#include "core/result.h"

/* Adds the table `changes` from the runs of both, and warns if the plant is not the same in them. */
void wy_report_changes(const GPtrArray *given, const GPtrArray *answered, wy_result *result);
