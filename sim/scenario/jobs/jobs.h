/* The `jobs` and `tenants` of a scenario: generated, listed, or taken from a log. */
#pragma once

#include "sim/scenario/jobs/demand.h"

extern const wy_section wy_job_section, wy_listed_job_section;
extern const wy_term wy_demand_terms[];

/* Sets the site's `demand` and the tenants of its scheduler, and picks the traces that the jobs may play. */
bool wy_site_read_jobs(wy_site *site, GError **error);

/* The demand of `jobs.utilization` or `jobs.per_day`, and that of `jobs.list`. Each lives as long as the site. */
wy_demand *wy_generated_demand(wy_site *site, const wy_job_keys *jobs, GError **error);
wy_demand *wy_listed_demand(wy_site *site, const wy_job_keys *jobs, GError **error);

/* Whether the `columns` of any tenant's log name a column for `field`, such as "node_w". */
bool wy_site_names_log_column(const wy_site *site, const char *field);
