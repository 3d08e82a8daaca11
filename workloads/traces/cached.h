/* The built-in profiles and the traces of a library, as sites share them. Each lives as long as `refs`. */
#pragma once

#include "core/cache.h"
#include "workloads/traces/names.h"

/* The list of the built-in profiles, and the trace of one of them. */
const wy_profiles *wy_cached_profiles(wy_cache_refs *refs, GError **error);
const wy_trace *wy_cached_profile(wy_cache_refs *refs, const wy_profiles *profiles, size_t index, GError **error);

typedef struct {
    wy_library *library;
    char *path, *sha256;
} wy_library_file;

/* An open library, and one of its traces. */
const wy_library_file *wy_cached_library(wy_cache_refs *refs, const char *path, GError **error);
const wy_trace *wy_cached_library_trace(wy_cache_refs *refs, const wy_library_file *file, size_t index, GError **error);
