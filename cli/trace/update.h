/* Adds traces to a library, or makes one. The file is built out of sight and then takes the old one's place, so a
 * failure or an interruption leaves that as it was. */
#pragma once

#include "workloads/traces/library/library.h"

typedef struct wy_library_update wy_library_update;

/* Waits for any other update in the same folder. A trace that is there already is replaced only with `force`. */
wy_library_update *wy_library_update_new(const char *path, bool force, GError **error);
void wy_library_update_free(wy_library_update *update);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_library_update, wy_library_update_free)

/* Adds a trace, as wy_library_put() does. `update` is untyped so that this can be the callback of an archive job. */
bool wy_library_update_put(void *update, const wy_trace *trace, json_t *notes, GError **error);

/* Copies the remaining old traces, and replaces the library. Sets how many traces were added, and how many it now has.
 */
bool wy_library_update_commit(wy_library_update *update, int64_t *added, int64_t *total, GError **error);
