/* The `storage` of a scenario. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_storage_section;

/* Adds the stores to the site's `grid`. Call it once the tariff is read. */
bool wy_site_read_storage(wy_site *site, GError **error);
