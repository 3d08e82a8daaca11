/* A meter's readings, averaged to the steps of the fit and split into those that are fitted and those held out. */
#pragma once

#include "readers/series/readings.h"

enum { WY_MOST_METER_STEPS = 1000000 };

/* A row is a step that lies within the period, and for which the meter has readings. */
typedef struct {
    wy_axis axis;        /* from the first row to the end of the last */
    size_t rows, fitted; /* the first `fitted` rows are fitted */
    size_t *steps;       /* of each row, on the axis */
    double *kw;          /* the meter's mean in each row */
    GArray *spans;       /* private: the times that the readings cover */
} wy_meter;

/* `step` may be WY_UNSET for the usual one, and `split_utc` WY_NEVER for the middle row. It fails unless some rows are
 * fitted and some held out. `notes` receives warnings. */
wy_meter *wy_meter_new(const wy_readings *readings, const wy_period *period, wy_tick step, wy_tick split_utc,
                       wy_result *notes, GError **error);
void wy_meter_free(wy_meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_meter, wy_meter_free)

/* The step that a fit to `readings` takes when the user states none. */
wy_tick wy_meter_usual_step(const wy_readings *readings);

/* Returns, for each row, the mean of a series on `axis` over the times that the meter read. The caller frees it. */
double *wy_meter_average(const wy_meter *meter, const double *values, const wy_axis *axis);

/* When a row starts. */
static inline wy_tick wy_meter_time(const wy_meter *meter, size_t row)
{
    return meter->axis.start_utc + (wy_tick)meter->steps[row] * meter->axis.step;
}
