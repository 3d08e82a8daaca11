/* The 0.1 s pass: it sums every tick of a window, a block at a time, and keeps only what the ticks show. */
#pragma once

#include "facility/load/ticks/adder.h"
#include "facility/load/ticks/spectrum.h"
#include "facility/load/ticks/stats.h"

typedef struct {
    wy_tick length;
    wy_tick step;               /* of the series below; it divides a minute */
    double *least_kw, *most_kw; /* of the ticks in each step */
    double *it_kw, *busy_nodes; /* NULL if the step is a minute, for which the exact integrator has them */
    wy_spectrum spectrum;
    wy_tick_stats stats; /* of the windows merged so far */
} wy_ticks;

wy_ticks *wy_ticks_new(wy_tick length, wy_tick step, GError **error);
void wy_ticks_free(wy_ticks *ticks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_ticks, wy_ticks_free)

/* Fills in the window's steps and segments and no others, so windows may be passed side by side, and adds its
 * ticks to `stats`. `kw` has WY_HISTORY floats in front of it, and room for a block. If it `keeps_all` it has room for
 * all the window's blocks, and receives its ticks. False if memory ran out. */
bool wy_ticks_pass(const wy_ticks *ticks, wy_adder *adder, const wy_window *window, wy_tick_stats *stats, float *kw,
                   bool keeps_all);
