/* One file of a recording. The reader of its format names the devices and hands over their readings, which go on to the
 * meter. The log counts what is dirty, and refuses what cannot be held over. */
#pragma once

#include "core/statistics.h"
#include "workloads/traces/power_sum.h"
#include "workloads/traces/trace_file.h"

typedef enum { WY_PLAIN_TABLE, WY_NVIDIA_SMI, WY_DCGMI, WY_WATTAMETER, WY_PROMETHEUS } wy_power_log_format;
/* "table", "nvidia-smi", "dcgmi", "wattameter", "prometheus", NULL */
extern const char *const wy_power_log_format_names[];

typedef enum { WY_MISSING, WY_SPIKE, WY_REPEAT, WY_CUT_LINE, WY_DROPOUT, WY_LONG_GAP, WY_DEFECT_KINDS } wy_defect_kind;
/* "missing", "spikes", "repeated_times", "cut_lines", "dropouts", "gaps" */
extern const char *const wy_defect_names[WY_DEFECT_KINDS];

/* What a series of readings covers. All but WY_GPU_SHARE add up to the job's power; that is a part of another. */
typedef enum { WY_ANY_PART, WY_GPU_PART, WY_CPU_PART, WY_GPU_SHARE, WY_PARTS } wy_device_part;

typedef struct {
    const char *name;
    const char *host; /* NULL if the file does not say */
    wy_device_part part;
    bool is_one_chip; /* and not a sum of several */
} wy_device;

typedef struct {
    char *name, *sha256;
    wy_power_log_format format;
    char *columns; /* that were read, for people */
    int devices[WY_PARTS];
    int gpus; /* 0 if it has none, or does not tell how many */
    int hosts;
    bool holds_means;        /* its GPU readings are those that recent GPUs average over a second */
    bool is_assumed_one_gpu; /* its rows have no index, and nothing speaks against it */
    int64_t readings, defects[WY_DEFECT_KINDS];
    int64_t first_us, end_us;
    double median_gap_s, longest_gap_s;

    const wy_trace_file *spec;
    struct wy_power_log_work *work; /* private, and gone once it is closed */
} wy_power_log;

/* The log borrows `spec` and `meter` until it is closed. */
wy_power_log *wy_power_log_new(const char *name, const wy_trace_file *spec, wy_power_sum *meter);
void wy_power_log_free(wy_power_log *log);

/* Returns the device's number, from 0, or -1 if there are too many. The message names no place. */
int wy_power_log_add_device(wy_power_log *log, wy_device device, GError **error);

/* A reading from `line`, which is 0 in a file without lines. `power_w` is NAN if it is missing. The message goes on
 * from a place that the caller names: the time's. */
bool wy_power_log_put(wy_power_log *log, int device, int64_t time_us, double power_w, int64_t line, GError **error);

/* After the last reading: checks the gaps, and ends the meter's span no later than the log's. */
bool wy_power_log_close(wy_power_log *log, GError **error);
