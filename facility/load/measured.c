#include "facility/load/measured.h"

const wy_term wy_measured_terms[] = {
    {"it.measured_step", "", "Interval of the measured load", "With `it_load`: the time that one reading covers."},
    {0},
};

wy_trace *wy_measured_fleet_init(wy_fleet *fleet)
{
    wy_trace *trace = wy_trace_new("it_load", "it_load", WY_MINUTE, false, NULL);
    trace->boundary = WY_WALL;
    for (wy_tick i = 0; i < trace->length; i++)
        trace->power_w[i] = 1000;
    fleet->pool_count = fleet->trace_count = 1;
    fleet->pools = g_new(wy_pool, 1);
    *fleet->pools = (wy_pool){"it_load",
                              {.gpus = 1, .gpu_tdp_w = NAN, .rated_w = NAN, .boundary = WY_WALL},
                              wy_stairs_new(1, NULL),
                              .is_closed = true};
    fleet->pool_traces = g_new(wy_pool_trace, 1);
    *fleet->pool_traces = wy_pool_trace_of(trace, &fleet->pools->hardware);
    return trace;
}

static bool advance(wy_placement_source *source, wy_tick until, wy_placements *placements, GError **error)
{
    wy_measured_source *self = (wy_measured_source *)source;
    const wy_axis *axis = &self->readings->axis;
    for (; self->next < self->readings->count; self->next++) {
        wy_tick start = axis->start_utc - self->period->start_utc + (wy_tick)self->next * axis->step;
        wy_placement reading = {MAX(start, 0), start + axis->step, .weight = self->readings->values[self->next],
                                .scale = 1};
        if (reading.start >= until)
            break;
        if (reading.weight > 0 && reading.end > 0 && !wy_placements_add(placements, reading))
            return wy_fail_system(error, "not enough memory for the readings of it_load");
    }
    return true;
}

wy_measured_source wy_measured_source_of(const wy_readings *readings, const wy_period *period)
{
    return (wy_measured_source){{advance}, readings, period};
}
