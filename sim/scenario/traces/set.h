/* The traces of a site, which jobs ask for by name: the user's own first, then those of its library, then
 * the built-in profiles. */
#pragma once

#include "sim/scenario/traces/files.h"

typedef struct wy_trace_set wy_trace_set;

/* Sets the site's `traces`, and reads every file that the scenario names. */
bool wy_site_read_traces(wy_site *site, GError **error);

/* The traces that a name stands for: one, or all the runs of a family or size. Inference runs from a library tell
 * their `rate_per_s`. */
typedef struct {
    size_t count;
    const int32_t *traces; /* indices among the site's; they live as long as it does */
} wy_pick;

/* Loads what `name` stands for, and notes that it may run in `pool`, which may be WY_ANY_POOL.
 * The message names no place. */
bool wy_site_pick_traces(wy_site *site, const char *name, int pool, wy_pick *pick, GError **error);

/* The first trace that `name` stands for, to make others from. It runs in no pool. The message names no place. */
const wy_trace *wy_site_find_trace(wy_site *site, const char *name, GError **error);

/* Whether the site has a trace library in which `name` stands for something. */
bool wy_site_library_has(const wy_site *site, const char *name);

/* Takes a trace that the scenario implies, to run in `pool`, and returns its index. */
int32_t wy_site_add_trace(wy_site *site, wy_trace *trace, int pool);

const wy_trace *wy_site_trace(const wy_site *site, int32_t index);

/* After the last pick: sets the pool_traces of the site's fleet, and warns of the user's traces that nothing uses. */
void wy_site_make_pool_traces(wy_site *site);
