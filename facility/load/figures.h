/* The figures, tables and series of the IT load. All but those of the 0.1 s pass come from one-minute means. */
#pragma once

#include "facility/load/it_load.h"
#include "facility/load/load.h"

extern const wy_term wy_power_terms[], wy_peak_terms[], wy_use_terms[], wy_load_series_terms[];

/* What later stages need of a load. `stated_kw` replaces the sum of the nameplates, unless it is NAN. */
wy_it_load wy_it_load_of(const wy_load *load, double stated_kw);

/* The GPU-hours that ran within the period. */
double wy_load_gpu_hours(const wy_load *load);

/* Sets `it.*`, `monthly` and `load_duration`. `stated_kw` is the one that `it` was made with. */
bool wy_report_power(const wy_it_load *it, const wy_fleet *fleet, double stated_kw, wy_result *result, GError **error);

/* Sets `peaks_kw`, `peak_times`, `ramps_kw` and `swings_kw`, and after a 0.1 s pass `spectrum` and `peak_excerpt`. */
bool wy_report_peaks(const wy_load *load, wy_result *result, GError **error);

/* Sets `utilization.*`, `duty_factor.*` and `busy.*`, in all, by workload and by pool. */
bool wy_report_use(const wy_load *load, wy_result *result, GError **error);

/* Adds the series, at the step of the result's axis. It may move them out of the load, so nothing may read the load, or
 * a wy_it_load of it, afterwards. */
bool wy_report_series(wy_load *load, wy_result *result, GError **error);

typedef struct {
    double mean, std;
} wy_moments;

/* The mean and standard deviation of a value for each minute of `length` ticks, weighted by time. */
wy_moments wy_moments_of(const double *minutes, wy_tick length);
