/* Which series of a Prometheus answer are power, and of which device, as their labels tell. */
#pragma once

#include <jansson.h>

#include "readers/table/selection.h"
#include "workloads/traces/kept.h"

typedef struct wy_metrics wy_metrics;

/* It borrows both. */
wy_metrics *wy_metrics_new(wy_kept *kept, const wy_selection *selection);
void wy_metrics_free(wy_metrics *metrics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_metrics, wy_metrics_free)

/* Sets `*series` to where the readings with these `labels` go, or to NULL if they are not wanted, and `*unit_w` to the
 * watts in their unit. */
bool wy_metrics_place(wy_metrics *metrics, json_t *labels, wy_kept_series **series, double *unit_w, GError **error);

/* After the last series: fails, with what there was, if none was wanted. */
bool wy_metrics_check(const wy_metrics *metrics, GError **error);
