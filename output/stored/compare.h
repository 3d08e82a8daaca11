/* Stored results side by side, each against the first. docs/how-to/report.md lists what a comparison holds. */
#pragma once

#include "core/result.h"

enum { WY_MOST_COMPARED = 24 };

/* Loads from two to WY_MOST_COMPARED results, which a NULL ends. */
wy_result *wy_compare(const char *const *paths, GError **error);
