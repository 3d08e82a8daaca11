/* The `grid` of a scenario: its contract and its rules. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_grid_section;

/* Adds both to the site's `grid`, which has any contract of the facility's. Call it once that is read. */
bool wy_site_read_grid(wy_site *site, GError **error);
