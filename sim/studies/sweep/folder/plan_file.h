/* A plan as sweep.json holds it: all that is needed to make the tables, without the scenario or its inputs. */
#pragma once

#include "sim/studies/sweep/plan.h"

/* The number of the layout of a sweep's folder. */
enum { WY_SWEEP_FORMAT = 1 };

/* The caller frees it. */
char *wy_plan_text(const wy_plan *plan);

/* A file that is not a plan, or is one of a newer format, is bad input. */
wy_plan *wy_plan_read(const char *path, GError **error);
