/* A value over the period that a site responds to: a price, an emission factor or the grid's load. */
#pragma once

#include "core/stairs.h"

/* `first` is the last whole hour on the local clock at or before the period's start. */
typedef struct {
    wy_tick first, step; /* value i holds from first + i x step; the step divides an hour */
    wy_tick length;      /* of the period */
    size_t count;
    double *values;
    double *sums;   /* of the values before each, once wy_signal_close() was called */
    double largest; /* in magnitude, likewise */
} wy_signal;

/* A signal whose values are zero, for the caller to set. */
wy_signal *wy_signal_new(wy_tick first, wy_tick step, wy_tick length, GError **error);
/* Call it once the values are set. */
void wy_signal_close(wy_signal *signal);
void wy_signal_free(wy_signal *signal);

/* The mean over the part of [from, to) that lies within the period; NAN if none does. */
double wy_signal_mean(const wy_signal *signal, wy_tick from, wy_tick to);

/* These return stairs that are above zero while `within` is and the signal is high. The caller clears them.
 * High are the `count` clock hours with the highest means among those that `within` touches, the earliest of equals. */
wy_stairs wy_signal_top_hours(const wy_signal *signal, size_t count, const wy_stairs *within);
/* High is above `value`. */
wy_stairs wy_signal_above(const wy_signal *signal, double value, const wy_stairs *within);
