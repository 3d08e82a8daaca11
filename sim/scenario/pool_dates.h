/* When a pool's nodes are in service: its deployments, retirements and maintenance. */
#pragma once

#include "sim/scenario/site.h"

typedef struct {
    wy_items deployments, retirements, maintenance;
} wy_pool_dates;

/* The keys of a wy_pool_dates, which a pool includes. */
extern const wy_key wy_pool_date_keys[];

/* Sets `*nodes` to those in service over time, of the `pool` that has `first_nodes` before any of its `dates`. The
 * caller clears them. */
bool wy_site_read_pool_dates(const wy_site *site, const wy_yaml *pool, int64_t first_nodes, const wy_pool_dates *dates,
                             wy_stairs *nodes, GError **error);
