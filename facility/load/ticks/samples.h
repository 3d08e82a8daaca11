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
} wy_samples;

/* How many samples its memory takes: an even number. */
size_t wy_samples_size(const wy_trace *trace);
/* `memory` is zeroed, and stays the caller's. */
void wy_samples_init(wy_samples *samples, const wy_pool_trace *replay, double idle_w, int16_t *memory);

/* The samples of some tiles of a job, which follow one another. */
typedef struct {
    const int16_t *first;
    wy_tick tiles; /* at least one */
} wy_sample_run;

/* The placement's samples from the tile at `from` on, which it overlaps, with zeros where it does not run. Only where a
 * job is cut or enters its trace late are they copied, into the tile `spare`. */
wy_sample_run wy_samples_from(const wy_samples *samples, const wy_placement *placement, wy_tick from, int16_t *spare);
