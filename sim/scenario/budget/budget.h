/* A site's power budget, from what its scenario states to what is left for the scheduler. */
#pragma once

#include "scheduler/control/budget.h"

typedef enum { WY_AT_UNSTATED = -1, WY_AT_IT, WY_AT_METER } wy_power_at;
/* "it", "meter", NULL */
extern const char *const wy_power_at_names[];

/* Zeroed, it stands for none. */
typedef struct {
    wy_power_at at;
    wy_stairs stated;   /* in mW, at that place */
    wy_stairs for_it;   /* what that leaves the IT load */
    wy_budget for_jobs; /* the same, less what serving draws above its idle nodes */
} wy_site_budget;
