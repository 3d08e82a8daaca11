/* The key `it_load`: a measured series in place of a fleet and its jobs. */
#pragma once

#include "sim/scenario/site.h"

/* The inherited keys that it removes; NULL-terminated. Only the first, `other_it`, may be stated beside it. */
extern const char *const wy_it_load_drops[];

/* Reads the file, and makes its span the period's default. Call it before the period is read. */
bool wy_site_open_it_load(wy_site *site, GError **error);

/* Lays the readings on the period, and gives the site the fleet on which they play. */
bool wy_site_read_it_load(wy_site *site, GError **error);

/* Once the facility is read: sizes a plant for the highest reading, if nothing else gives it a size. */
void wy_site_size_plant_for_it_load(wy_site *site);
