/* A replay as 16-bit samples of a node's power above idle, laid out so that a tile of any job is one straight read. */
#pragma once

#include "facility/load/ticks/kernel.h"
#include "scheduler/placement.h"
#include "workloads/hardware.h"

typedef struct {
    const wy_trace *trace;
    /* Of a sample. It suits the replay, so small and large nodes are equally precise: to 3e-5 of the widest distance
     * from idle. It is a power of two, so that similar pool_traces share it and can be added together. */
    double unit_w;
    const int16_t *played; /* the trace, with a tile of zeros before it and a tile of its loop after it */
    const int16_t *seam;   /* the end of the loop, with a tile of the loop before it and a tile after it */
    const int16_t *ending; /* the end of the trace, with a tile of it before and a tile of zeros after */
    int16_t *memory;
} wy_samples;

/* False if memory ran out. */
bool wy_samples_init(wy_samples *samples, const wy_pool_trace *replay, double idle_w);
void wy_samples_clear(wy_samples *samples);

/* The placement's samples for the tile at `from`, which it overlaps, with zeros where it does not run. Only where a job
 * is cut or enters its trace late are they copied, into the tile `spare`. */
const int16_t *wy_samples_tile(const wy_samples *samples, const wy_placement *placement, wy_tick from, int16_t *spare);
