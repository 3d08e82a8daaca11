/* A measured series as a source of placements, so that it goes through both integrators as jobs do. Each reading holds
 * as many nodes of 1 kW as it has kW. */
#pragma once

#include <math.h>

#include "readers/series/readings.h"
#include "scheduler/fleet.h"
#include "scheduler/placement.h"

extern const wy_term wy_measured_terms[];

/* Gives an empty fleet its one pool, which has no nameplate and draws nothing when idle. Returns the pool's trace,
 * which the caller frees after the fleet's last use. */
wy_trace *wy_measured_fleet_init(wy_fleet *fleet);

/* Whether the fleet is such a one, so that its nodes, GPUs and nameplate mean nothing. */
static inline bool wy_fleet_is_measured(const wy_fleet *fleet)
{
    return isnan(fleet->pools->hardware.rated_w);
}

typedef struct {
    wy_placement_source source;
    const wy_readings *readings;
    const wy_period *period;
    size_t next;
} wy_measured_source;

/* It borrows the period and the readings, in kW, which cover it. */
wy_measured_source wy_measured_source_of(const wy_readings *readings, const wy_period *period);
