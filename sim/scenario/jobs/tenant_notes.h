/* The readers of jobs speak of the section `jobs`. This makes what they said of a tenant name that tenant's keys. */
#pragma once

#include "core/result.h"

/* Rewrites the message of a failure, if there is one. `path` is such as "tenants.lab". */
void wy_tenant_error(GError **error, const char *path);

/* Copies into `notes` what reading a tenant noted in `own`. The counts of skipped records add up over all logs. The
 * other figures of a log stand under `jobs.by_tenant.NAME`, and those of the first also under their usual names. */
void wy_tenant_notes(wy_result *notes, const wy_result *own, const char *name, const char *path);
