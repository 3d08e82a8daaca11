/* How a run is carried out, which changes none of its figures. */
#pragma once

#include "facility/load/load.h"
#include "output/csv.h"

typedef struct wy_kept_loads wy_kept_loads;

typedef struct {
    int threads; /* at least one */
    wy_progress progress;
    wy_csv *jobs_csv;   /* receives a row for each job, unless NULL */
    wy_csv *meters_csv; /* with a plant, receives its meters' readings for each step, unless NULL */
    /* NULL, or where the runs of a study share their IT loads. The result may then lack its series. */
    wy_kept_loads *kept_loads;
} wy_run_options;
