/* The keys by which the jobs of a tenant run: priority, quota, pre-emption, checkpoints and deferral. */
#pragma once

#include "sim/scenario/jobs/demand.h"

/* The most checkpoints that a tenant's jobs may save together, and that one job may: a save every 3 s for a year. */
#define WY_MOST_SAVES 1e9
#define WY_MOST_SAVES_OF_A_JOB 1e7

extern const wy_section wy_checkpoint_section, wy_defer_section;

/* Sets all of `tenant` but its name and seed. Fails if an as-run log has any of those keys. */
bool wy_site_read_tenant(wy_site *site, const wy_job_keys *jobs, wy_tenant *tenant, GError **error);

/* Fails if the tenant's jobs would save more often than those limits allow. */
bool wy_site_check_saves(const wy_site *site, const wy_job_keys *jobs, const wy_tenant *tenant, const wy_demand *demand,
                         GError **error);
