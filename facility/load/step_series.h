/* A series that is taken from samples as they stream by: the mean, the lowest and the highest of each step. */
#pragma once

#include "core/result.h"
#include "facility/load/stretch.h"

typedef struct {
    wy_tick length;
    wy_tick step;                /* it divides a minute */
    double *mean, *least, *most; /* the last two are NULL if a step is one sample */
} wy_step_series;

/* For a period of `length` ticks in samples of `sample_step`, to be stored at `stored_step`. Fails if memory runs out;
 * clear it in either case. */
bool wy_step_series_init(wy_step_series *series, wy_tick length, wy_tick sample_step, wy_tick stored_step,
                         GError **error);
void wy_step_series_clear(wy_step_series *series);

/* Fills in the steps of the stretch. Returns the extent of its samples. */
wy_extent wy_step_series_take(const wy_step_series *series, wy_stretch stretch);

/* The extent of the steps that the ticks [from, to) touch, which have been filled in. */
wy_extent wy_step_series_extent(const wy_step_series *series, wy_tick from, wy_tick to);

/* The same as wy_step_series_take() for a stretch that is all at one `value`. Its samples are not read. */
void wy_step_series_hold(const wy_step_series *series, wy_stretch stretch, double value);

/* Adds copies to the result, at the step of its axis: the mean as STEM_UNIT and, if that step has several samples,
 * STEM_min_UNIT and STEM_max_UNIT. `minutes`, unless NULL, are more exact means, for a step of a minute or more. */
bool wy_step_series_store(const wy_step_series *series, const double *minutes, const char *stem, const char *unit,
                          wy_result *result, GError **error);
