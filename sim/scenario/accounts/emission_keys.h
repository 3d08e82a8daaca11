/* The `emissions` of a scenario. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_emission_section;

/* Sets the site's `emissions`, if the scenario has that section. */
bool wy_site_read_emissions(wy_site *site, GError **error);
