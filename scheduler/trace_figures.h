/* What a result says of the traces that were used, and the warnings where one does not suit its pool. */
#pragma once

#include "sim/scenario/traces/set.h"

extern const wy_term wy_trace_terms[];

/* Adds them to the site's notes, from the pool_traces of its fleet. */
void wy_site_note_traces(const wy_site *site);
