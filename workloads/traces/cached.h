/* The built-in profiles and the traces of a library, as sites share them. Each lives as long as `refs`. */
#pragma once

#include "core/cache.h"
#include "workloads/traces/names.h"

const wy_profiles *wy_cached_profiles(wy_cache_refs *refs, GError **error);
const wy_trace *wy_cached_profile(wy_cache_refs *refs, const wy_profiles *profiles, size_t index, GError **error);

/* Sets `*sha256` to the file's checksum, which its traces then go by. */
const wy_library *wy_cached_library(wy_cache_refs *refs, const char *path, const char **sha256, GError **error);
const wy_trace *wy_cached_library_trace(wy_cache_refs *refs, const wy_library *library, const char *path,
                                        const char *sha256, size_t index, GError **error);
