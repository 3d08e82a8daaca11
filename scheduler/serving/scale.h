/* The demand at which streams use a given share of their nodes. */
#pragma once

#include "scheduler/serving/serving.h"

/* Scales the demand of the `chosen` streams (a bit for each; they must have nodes) by the highest common factor at
 * which the mean share of their nodes in use is at most `target`, and returns that share. If the target is out of
 * reach, it takes the least factor that fills every instance whenever there is demand. If any demand at all exceeds the
 * target, the factor is 0 or next to it. */
double wy_serving_scale(wy_serving *serving, uint64_t chosen, double target);
