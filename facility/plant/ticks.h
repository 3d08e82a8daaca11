/* The plant at 0.1 s: the losses of the power chain follow each tick, and all else keeps its minute's value. */
#pragma once

#include "facility/load/stretch.h"
#include "facility/plant/plant.h"

/* What the stages of the power chain lose in a minute beyond what they would under a steady load of the same mean. It
 * is zero unless the load crosses a bend in a curve of losses. */
typedef struct {
    double pdu_kw, ups_kw, transformer_kw;
} wy_swing_losses;

/* Adds them to the readings `r` of their minute. */
void wy_swing_losses_add(const wy_swing_losses *losses, double *r);

/* Turns a stretch of ticks of the IT load into those of the facility, in place. The three arrays have a place for each
 * minute of the period; of the last two it fills in those of the stretch. The plant is sized. */
void wy_plant_ticks(const wy_plant *plant, wy_stretch stretch, const double *it_minutes, double *facility_minutes,
                    wy_swing_losses *losses);
