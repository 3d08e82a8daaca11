/* What the user says about a recording. */
#pragma once

#include "readers/file_keys.h"
#include "workloads/traces/trace.h"

/* What is NULL or 0 is taken from the files, where they leave no doubt. Lists end with NULL. */
typedef struct {
    const char *name;
    const char *lead;         /* of the settings that messages name, as wy_setting takes it */
    const char *const *files; /* the nodes of one job */
    int nodes, gpus;          /* of the whole job */
    wy_file_keys source;      /* how to read each of the files; its times may be numbers from any origin */
    /* Columns, by name or by a pattern with * and ?. */
    const char *const *power;     /* those that add up to the job's power */
    const char *const *gpu_power; /* those that add up to the GPUs' part of it */
    const char *const *device;    /* those that name a row's device; or just "none" */
    const char *unit;             /* one of wy_power_unit_names; it overrides the header */
    double interval_s;            /* between a device's readings, in place of times */
    double max_gap_s;             /* for which a reading may hold */
    double spike_w;               /* above which the reading of one GPU or CPU is a fault of its counter */
    wy_boundary boundary;
    const double *loop; /* from_s and to_s, counted from the trace's start; NULL to loop the whole trace */
    size_t loop_count;  /* how many values the user gave; anything but two is refused */
} wy_trace_file;
