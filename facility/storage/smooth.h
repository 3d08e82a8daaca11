/* The controller of a store that keeps the load's swing within a limit, from the past alone. */
#pragma once

#include "facility/storage/battery.h"

typedef struct wy_smoother wy_smoother;

/* For samples of `step`, which divides the storage's `within`. It borrows the storage. */
wy_smoother *wy_smoother_new(const wy_storage *storage, wy_tick step);
void wy_smoother_free(wy_smoother *smoother);

/* Runs the battery through the next minute. The load is taken to have been steady before its first sample. */
void wy_smoother_run(wy_smoother *smoother, wy_battery *battery, const wy_battery_minute *minute);
