/* The `serving` of a scenario. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_serving_section;

/* Sets the site's `serving`, adds its traces, and closes its pools to jobs. */
bool wy_site_read_serving(wy_site *site, GError **error);
