/* How demand varies with the local hour of the week and day of the year. Only the ratios of weights matter. */
#pragma once

#include "core/calendar.h"

enum { WY_WEEK_HOURS = 168, WY_YEAR_DAYS = 366 };

typedef struct {
    double week[WY_WEEK_HOURS];  /* from Monday 00:00, each held for its hour */
    double season[WY_YEAR_DAYS]; /* at noon of each day from 1 January, with straight lines between */
} wy_shape;

/* Demand holds for this long at a time. Every zone's hours start on a quarter of a UTC hour. */
#define WY_SHAPE_STEP (15 * WY_MINUTE)

wy_shape wy_shape_flat(void);

/* Takes 168 hours, the 24 hours of every day, or 7 days from Monday. False for any other count. */
bool wy_shape_set_week(wy_shape *shape, const double *weights, size_t count);

/* Interpolates `count` weights (at least one) at ascending days of the year, from 1 to 366, around the new year too. */
void wy_shape_set_season(wy_shape *shape, const double *days, const double *weights, size_t count);

/* The week's weight times the season's, at the local time of `utc` in `zone`. */
double wy_shape_at(const wy_shape *shape, const wy_zone *zone, wy_tick utc);
