/* Where the 0.1 s pass hands its ticks on. */
#pragma once

#include "core/clock.h"

typedef struct wy_tick_sink wy_tick_sink;
struct wy_tick_sink {
    /* Takes the IT load of the ticks [from, to), where `from` is a whole minute. `minutes` has the period's one-minute
     * means, of which those of these ticks are final. Threads call it side by side, for stretches that were begun in
     * order, and it may wait for the earlier ones. So a stretch that was begun must be handed on, with NULL for `kw` if
     * it failed. Returns false after such a failure, or if memory ran out. */
    bool (*take)(wy_tick_sink *sink, const float *kw, const double *minutes, wy_tick from, wy_tick to);
};
