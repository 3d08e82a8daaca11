/* The `traces` of a scenario: the user's own recordings. `wattyear trace` takes the same keys as flags. */
#pragma once

#include "sim/scenario/site.h"
#include "workloads/profiles/pretraining.h"
#include "workloads/traces/recording.h"

extern const wy_section wy_trace_section;

/* What binding that section gives. */
typedef struct wy_trace_keys wy_trace_keys;

/* Reads the files into a trace called `name`, and sets `*recording` to what was found in them, without its spec. The
 * caller frees both. `zone` is that of timestamps without an offset, unless the keys name one. Messages name the
 * keys after `lead`. */
wy_trace *wy_trace_keys_read(const wy_trace_keys *stated, const char *name, const char *lead, const wy_zone *zone,
                             wy_recording **recording, GError **error);
/* Sets `*trace`, which the caller frees, to the one that their `pretraining` describes, or to NULL if they have none.
 */
bool wy_trace_keys_pretraining(const wy_trace_keys *stated, const char *name, int64_t seed, wy_trace **trace,
                               GError **error);
/* Their `max_gap`, which is 0 if they have none. */
bool wy_trace_keys_max_gap(const wy_trace_keys *stated, double *max_gap_s, GError **error);

/* Adds a recording's warnings and its files, as `role`, to a result. `subject` stands in front of each warning. */
void wy_recording_note(const wy_recording *recording, const char *subject, const char *role, wy_origin origin,
                       wy_result *result);

/* Reads entry `index` of `traces`, and notes its sources and warnings. It lives as long as the site. */
const wy_trace *wy_site_read_trace_file(const wy_site *site, size_t index, GError **error);
/* Whether that entry is a pretraining trace. If so, sets `*shape`. */
bool wy_site_pretraining(const wy_site *site, size_t index, wy_pretraining *shape);
