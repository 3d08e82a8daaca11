/* What a result says of the traces that jobs may play, and the warnings where one does not suit its pool. */
#pragma once

#include "core/result.h"
#include "scheduler/fleet.h"

extern const wy_term wy_trace_terms[];

/* Sets `traces.*` and the tables `traces_used` and `trace_shapes` from the fleet's pool traces. */
void wy_report_pool_traces(const wy_fleet *fleet, wy_result *notes);
