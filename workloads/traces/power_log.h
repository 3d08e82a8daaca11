/* A power log: one file of a recording. The reader of its format adds the devices and then their readings, which go
 * into the recording's power sum. The log counts defects, and fails on a gap too long for a reading to hold over. */
#pragma once

#include "core/statistics.h"
#include "workloads/traces/power_sum.h"
#include "workloads/traces/trace_file.h"

enum { WY_MOST_DEVICES = 200000 };

typedef enum {
    WY_PLAIN_TABLE,
    WY_NVIDIA_SMI,
    WY_DCGMI,
    WY_WATTAMETER,
    WY_PROMETHEUS,
    WY_DMON,
    WY_WANDB,
    WY_MLPERF
} wy_power_log_format;
/* "table", "nvidia-smi", "dcgmi", "wattameter", "prometheus", "nvidia-smi dmon", "wandb", "mlperf", NULL */
extern const char *const wy_power_log_format_names[];

typedef enum { WY_MISSING, WY_SPIKE, WY_REPEAT, WY_CUT_LINE, WY_DROPOUT, WY_LONG_GAP, WY_DEFECT_KINDS } wy_defect_kind;
/* "missing", "spikes", "repeated_times", "cut_lines", "dropouts", "gaps" */
extern const char *const wy_defect_names[WY_DEFECT_KINDS];

/* What a device's readings cover. The first three add up to the job's power. WY_GPU_SHARE is the GPUs' part of what
 * another device reads, and is not added again. */
typedef enum { WY_ANY_PART, WY_GPU_PART, WY_CPU_PART, WY_GPU_SHARE, WY_PARTS } wy_device_part;

/* The keys that act on some logs only, as a set. */
enum {
    WY_USES_COLUMNS = 1, /* time, interval and gpu_power */
    WY_USES_POWER = 2,
    WY_USES_DEVICE = 4,
    WY_USES_TIME_UNIT = 8,
    WY_USES_DATES = 16, /* timezone and date_order */
};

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
    bool holds_means; /* its GPU readings are those that recent GPUs average over a second */
    bool is_at_wall;
    unsigned uses;
    GPtrArray *warnings; /* of char: sentences that do not name the trace */
    int64_t readings, defects[WY_DEFECT_KINDS];
    int64_t first_us, end_us;
    int64_t stop_us; /* after which its last reading does not hold */
    double median_gap_s, longest_gap_s;
    double renewed_s; /* the shortest time between changes of a reading, where the source repeats old ones; or 0 */

    const wy_trace_file *spec;
    struct wy_power_log_work *work; /* private, and gone once it is closed */
} wy_power_log;

/* The log borrows `spec` and `sum` until it is closed. */
wy_power_log *wy_power_log_new(const char *name, const wy_trace_file *spec, wy_power_sum *sum);
void wy_power_log_free(wy_power_log *log);

/* Adds a warning, unless it has been given. */
void wy_power_log_warn(wy_power_log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The watts in one unit of the readings, where the file gives `own_w` or NAN. The spec's unit wins, with a warning. */
double wy_power_log_unit_w(wy_power_log *log, double own_w);

/* Adds a device. Returns its number, from 0, or -1 if there are too many. The message names no place. */
int wy_power_log_add_device(wy_power_log *log, wy_device device, GError **error);

/* Adds a reading from `line`, which is 0 in a file without lines. `power_w` is NAN if it is missing. The message lacks
 * its subject ("makes time run backwards"), so the caller puts the time's cell in front. */
bool wy_power_log_put(wy_power_log *log, int device, int64_t time_us, double power_w, int64_t line, GError **error);

/* After the last reading: checks the gaps, and cuts the span of the power sum short if this log ends sooner. */
bool wy_power_log_close(wy_power_log *log, GError **error);
