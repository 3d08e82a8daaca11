/* The `fleet` of a scenario: its pools and their hardware. */
#pragma once

#include "sim/scenario/site.h"

/* The keys of one pool. */
extern const wy_section wy_pool_section;

/* Sets the pools of the site's fleet, and the site's boundary. */
bool wy_site_read_pools(wy_site *site, GError **error);

/* Sets `*pool` to the index of the pool that a key's value names, or to WY_ANY_POOL if `name` is NULL. */
bool wy_site_find_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error);
