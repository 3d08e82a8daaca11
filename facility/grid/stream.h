/* Takes the IT load's ticks through the plant and the stages after it, while the 0.1 s pass goes on. */
#pragma once

#include "facility/grid/grid.h"
#include "facility/load/tick_sink.h"
#include "facility/plant/ticks.h"

typedef struct wy_tick_stream wy_tick_stream;

/* It borrows `load`, which takes ticks, and the sized `plant`. If that is NULL, the facility is the IT load plus
 * `overhead_kw`. Fails if memory runs out. */
wy_tick_stream *wy_tick_stream_new(wy_grid_load *load, const wy_plant *plant, double overhead_kw, GError **error);
void wy_tick_stream_free(wy_tick_stream *stream);

/* Where to hand the ticks. It lives as long as the stream. */
wy_tick_sink *wy_tick_stream_sink(wy_tick_stream *stream);

/* The plant's swing losses in each minute that has passed; NULL without a plant. */
const wy_swing_losses *wy_tick_stream_losses(const wy_tick_stream *stream);
