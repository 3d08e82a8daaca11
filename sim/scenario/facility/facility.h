/* The `facility` of a scenario: a stated PUE or a plant. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_facility_section;

/* Replaces facility.plant.base with the built-in plant that it names, under the keys that stand beside it. Call it
 * after every change to the tree, so that the next change can also remove what was built in. It also refuses points
 * of efficiency that have the wrong shape. */
bool wy_facility_expand(wy_yaml *scenario, GError **error);

/* Sets the site's `facility`, if the scenario has one. */
bool wy_site_read_facility(wy_site *site, GError **error);

/* Fails unless the site has a plant. The message starts with `purpose`: "--meters-csv needs a plant". */
bool wy_site_needs_plant(const wy_site *site, const char *purpose, GError **error);
