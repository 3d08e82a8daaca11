/* The built-in profiles and the traces of a library, as sites share them. Each lives as long as `loans`. */
#pragma once

#include "sim/scenario/cache.h"
#include "workloads/traces/names.h"

const wy_profiles *wy_borrow_profiles(wy_loans *loans, GError **error);
const wy_trace *wy_borrow_profile(wy_loans *loans, const wy_profiles *profiles, size_t index, GError **error);

/* Sets `*sha256` to the file's checksum, which its traces then go by. */
const wy_library *wy_borrow_library(wy_loans *loans, const char *path, const char **sha256, GError **error);
const wy_trace *wy_borrow_library_trace(wy_loans *loans, const wy_library *library, const char *path,
                                        const char *sha256, size_t index, GError **error);
