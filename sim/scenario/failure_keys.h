/* A pool's `failures`. */
#pragma once

#include "sim/scenario/site.h"

typedef struct wy_failure_keys wy_failure_keys;

extern const wy_section wy_failure_section;

/* Sets the `failures` of a pool that has its nodes, unless `stated` is NULL. They live as long as the site. */
bool wy_site_read_failures(const wy_site *site, const wy_failure_keys *stated, wy_pool *pool, GError **error);

/* Once the site has its serving and its jobs: fails if a pool has failures that could not act, or if there would be
 * more than WY_MOST_FAILURES. */
bool wy_site_check_failures(const wy_site *site, GError **error);
