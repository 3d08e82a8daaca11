/* A whole result as result.h5 holds it. docs/reference/results.md describes the layout. */
#pragma once

#include "core/result.h"

/* Overwrites `path` in place, so give it one from wy_folder_file(). Equal results give equal bytes. */
bool wy_h5_write(const wy_result *result, const char *path, GError **error);

/* Gives back what was written, bit for bit. A damaged file, or one of a newer format, is bad input. */
wy_result *wy_h5_read(const char *path, GError **error);
