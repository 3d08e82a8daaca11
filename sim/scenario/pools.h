/* The `fleet` of a scenario: its pools, their hardware and their dates. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_pool_section;
extern const wy_term wy_pool_terms[];

/* Sets the pools of the site's fleet, and the site's boundary. */
bool wy_site_read_pools(wy_site *site, GError **error);

/* If the fleet has no GPUs, marks every figure about them absent. */
void wy_hide_gpu_figures(const wy_fleet *fleet, wy_result *result);

/* Sets `*pool` to the index of the pool that a key's value names, or to WY_ANY_POOL if `name` is NULL. */
bool wy_site_find_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error);
