/* Which columns of a table hold times and powers, in which units, and of what. */
#pragma once

#include "readers/time/times.h"
#include "workloads/traces/formats/column_sets.h"
#include "workloads/traces/power_log.h"

typedef struct {
    int column;
    double unit_w; /* NAN if only the cells can tell */
    wy_device_part part;
    bool is_one_chip;
    int host_at, host_length; /* the part of its name that tells its node, as in node7_gpu-0[W] */
} wy_power_column;

typedef struct {
    const wy_trace_file *spec;
    wy_power_log_format format; /* a plain table becomes WY_NVIDIA_SMI or WY_WANDB if its header shows it */
    int time;                   /* WY_NO_COLUMN if the spec has an interval */
    GArray *powers;             /* of wy_power_column */
    bool holds_means;
} wy_columns;

/* Fills in a wy_columns whose spec, format and array are set. It serves as a table's `check_header`, and its message
 * names the key to set. */
bool wy_columns_choose(void *data, const char *const *names, GError **error);

/* Tells the log what was chosen, and warns of a unit that the spec overrides and of GPUs that it leaves out. */
void wy_columns_note(const wy_columns *columns, const char *const *names, wy_power_log *log);
