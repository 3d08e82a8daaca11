/* Adds up every tick of every placement, a block at a time. Each thread has an adder of its own. */
#pragma once

#include "facility/load/replays.h"

typedef struct wy_adder wy_adder;

/* It borrows `fleet` and `replays`. */
wy_adder *wy_adder_new(const wy_fleet *fleet, const wy_replays *replays, wy_kernel *kernel);
void wy_adder_free(wy_adder *adder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_adder, wy_adder_free)

/* Takes up a window, which it borrows until the next. False if memory ran out. */
bool wy_adder_open(wy_adder *adder, const wy_window *window);

/* Writes the IT load of `tiles` tiles, a block at most, from the tick `from` of that window or its history on. */
void wy_adder_sum(wy_adder *adder, wy_tick from, size_t tiles, float *kw);
