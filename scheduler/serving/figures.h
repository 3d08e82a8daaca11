/* The figures, tables and series of serving. The fleet must have the pool traces of the streams. */
#pragma once

#include "core/result.h"
#include "scheduler/fleet.h"
#include "scheduler/serving/serving.h"

extern const wy_term wy_serving_terms[], wy_serving_series_terms[];

/* Sets `serving.*`, `duty_factor.by_stream.*` and `serving_curves`. If the site also runs jobs, `it_kw` has the
 * one-minute means of its whole IT load and `it_peak_kw` their highest; otherwise `it_kw` is NULL. */
void wy_report_serving(const wy_serving *serving, const wy_fleet *fleet, const double *it_kw, double it_peak_kw,
                       wy_result *result);

/* Adds the series, at the step of the result's axis. */
bool wy_report_serving_series(const wy_serving *serving, const wy_fleet *fleet, bool has_jobs, wy_result *result,
                              GError **error);
