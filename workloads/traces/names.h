/* The names by which users ask for the traces of a library and for the built-in profiles. */
#pragma once

#include "workloads/profiles/profiles.h"
#include "workloads/traces/library/library.h"

/* Whether `name` is that of the run, of its family and size, or of its family. */
bool wy_profile_is_named(const wy_profile *profile, const char *name);

/* A hint for an unknown trace `name`, as from wy_name_hint. It suggests from `known`, to which it appends the names in
 * `library` and `profiles`; either may be NULL. The caller frees it. */
char *wy_trace_name_hint(const char *name, GPtrArray *known, const wy_library *library, const wy_profiles *profiles);
