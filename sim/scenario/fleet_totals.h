/* What the pools come to together: the fleet's size and its boundary. */
#pragma once

#include "sim/scenario/site.h"

/* Describes the figures that wy_site_sum_pools() sets. */
extern const wy_term wy_pool_terms[];

/* Sets the site's boundary, and notes it and the fleet's size. It fails if no node is ever in service. */
bool wy_site_sum_pools(wy_site *site, GError **error);

/* If the fleet has no GPUs, marks every figure about them absent. */
void wy_hide_gpu_figures(const wy_fleet *fleet, wy_result *result);
