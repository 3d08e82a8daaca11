/* The jobs of `jobs.log`. */
#pragma once

#include "sim/scenario/jobs/demand.h"

/* Reads the log, unless wy_site_read_log_span has, and lays it on the period. The demand lives as long as the site. */
wy_demand *wy_logged_demand(wy_site *site, const wy_job_keys *jobs, GError **error);

/* For `period: log`, before the rest of the site is known: reads the log, and sets the times of its first submit and
 * last recorded end, and the site's zone if it has none. The log waits in the site's `demand` for wy_logged_demand to
 * complete. Messages name `place`. */
bool wy_site_read_log_span(wy_site *site, const wy_yaml *place, wy_tick *start_utc, wy_tick *end_utc, GError **error);
