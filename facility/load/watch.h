/* The peaks, swings and series of a load after the IT load: at the facility, or at the utility meter. */
#pragma once

#include "facility/load/step_series.h"
#include "facility/load/ticks/stats.h"

typedef struct {
    const double *minutes; /* the mean of each minute of the period; borrowed */
    wy_step_series series;
    bool has_ticks;
    double peaks_kw[WY_SHORT_WINDOWS], swings_kw[WY_SWING_SPANS]; /* of the ticks so far */
    wy_extent last_minute;
} wy_watch;

/* Stretches come in order. Before one of ticks lies a minute of earlier ticks, unless it starts the period. */
void wy_watch_take(wy_watch *watch, wy_stretch stretch);

/* Sets LEAD+peaks_kw.WINDOW and LEAD+swings_kw.WINDOW, which the caller has declared. With a reason `no_peak`, the
 * peaks are absent. */
void wy_report_watch(const wy_watch *watch, const char *lead, const char *no_peak, wy_result *result);

/* Sets LEAD+swings_kw.15min and .1h from the one-minute means of a period of `length` ticks. */
void wy_report_long_swings(const double *minutes, wy_tick length, const char *lead, wy_result *result);
