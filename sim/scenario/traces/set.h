/* The traces of a site. Jobs ask for them by name, which is looked up among the user's own first, then in the site's
 * library, then among the built-in profiles. From then on a trace goes by its index in the set. */
#pragma once

#include "sim/scenario/traces/files.h"

typedef struct wy_trace_set wy_trace_set;

/* Sets the site's `traces`: reads the user's own, and opens the library. */
bool wy_site_read_traces(wy_site *site, GError **error);

/* The traces that a name stands for: one, or all the runs of a family or size. */
typedef struct {
    size_t count;
    const int32_t *traces; /* their indices; the array lives as long as the site */
} wy_pick;

/* Loads what `name` stands for, and records that it may run in `pool`, or in every pool that takes jobs for
 * WY_ANY_POOL. The caller puts a place in front of any message. */
bool wy_site_pick_traces(wy_site *site, const char *name, int pool, wy_pick *pick, GError **error);

/* Loads and returns the first trace that `name` stands for, only to make others from it. Messages are as above. */
const wy_trace *wy_site_find_trace(wy_site *site, const char *name, GError **error);

/* Whether the site has a trace library in which `name` stands for something. */
bool wy_site_library_has(const wy_site *site, const char *name);

/* Takes over a trace that was made from the scenario's keys, to run in `pool`, and returns its index. */
int32_t wy_site_add_trace(wy_site *site, wy_trace *trace, int pool);

/* Takes back such a trace, as no job plays it. Its index stays taken. */
void wy_site_drop_trace(wy_site *site, int32_t index);

/* The trace at an index. */
const wy_trace *wy_site_trace(const wy_site *site, int32_t index);

/* Sets `*pool_trace` to the trace at an index as it plays in a pool, without the pool's limits. */
bool wy_site_pool_trace(const wy_site *site, size_t index, size_t pool, wy_pool_trace *pool_trace, GError **error);

/* After the last pick: gives the fleet a pool trace for each trace in each pool that may run it, and warns of the
 * user's traces that nothing uses. */
bool wy_site_make_pool_traces(wy_site *site, GError **error);
