/* What `period: log` needs of the log, before the rest of the site is known. */
#pragma once

#include "sim/scenario/site.h"

/* Reads `jobs.log` and leaves it as the site's `demand`, for wy_logged_demand to complete. Sets the site's zone if it
 * has none, and the moments of the first submit and the last recorded end. Messages blame `place`. */
bool wy_site_read_log_span(wy_site *site, const wy_yaml *place, wy_tick *start_utc, wy_tick *end_utc, GError **error);
