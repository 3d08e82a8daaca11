/* The figures, tables and series of serving. The fleet has the pool_traces of the streams' traces. */
#pragma once

#include "core/result.h"
#include "scheduler/fleet.h"
#include "scheduler/serving/serving.h"

extern const wy_term wy_serving_terms[], wy_serving_series_terms[];

/* `serving.*`, `duty_factor.by_stream.*` and `serving_curves`. `it_kw` has the one-minute means of a site that also
 * runs jobs, and is otherwise NULL. */
void wy_report_serving(const wy_serving *serving, const wy_fleet *fleet, const double *it_kw, wy_result *result);

/* The series, at the step of the result's axis. */
bool wy_report_serving_series(const wy_serving *serving, const wy_fleet *fleet, bool has_jobs, wy_result *result,
                              GError **error);
