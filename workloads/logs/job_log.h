/* A site's log of jobs: Standard Workload Format, sacct's output, another scheduler's accounting, or a table.
 * docs/how-to/job-logs.md gives every rule. The log is read without regard to a period; playback.h lays it on one. */
#pragma once

#include <math.h>

#include "readers/file_keys.h"

enum { WY_MOST_LOG_JOBS = 100000000, WY_MOST_LOG_KINDS = 10000, WY_MOST_JOB_GPUS = 1000000000 };
enum { WY_MOST_JOB_NODES = 100000000 };

typedef enum { WY_JOB_LOG_FORMAT_UNSTATED = -1, WY_SWF, WY_SACCT, WY_TABLE, WY_PBS, WY_LSF, WY_SGE } wy_job_log_format;
/* "swf", "sacct", "table", "pbs", "lsf", "sge", NULL */
extern const char *const wy_job_log_format_names[];

/* What a column may hold. */
typedef enum {
    WY_LOG_SUBMIT,
    WY_LOG_ELIGIBLE,
    WY_LOG_START,
    WY_LOG_END,
    WY_LOG_WAIT,
    WY_LOG_RUNTIME,
    WY_LOG_TURNAROUND,
    WY_LOG_LIMIT, /* the last of the times */
    WY_LOG_GPUS,
    WY_LOG_GPUS_PER_NODE,
    WY_LOG_GRES,
    WY_LOG_ASKED_GRES,
    WY_LOG_NODES,
    WY_LOG_CORES,
    WY_LOG_ASKED_CORES,
    WY_LOG_TRES, /* the last of the sizes */
    WY_LOG_ID,
    WY_LOG_STATE,
    WY_LOG_PARTITION,
    WY_LOG_QUEUE,
    WY_LOG_NAME,
    WY_LOG_TRACE,
    WY_LOG_POOL,
    WY_LOG_NODE_W, /* the first of the readings, which are read only if the user names them */
    WY_LOG_ENERGY,
    WY_LOG_UTILIZATION,
    WY_LOG_FIELDS
} wy_log_field;
enum { WY_LOG_TIMES = WY_LOG_LIMIT + 1 };

/* Why a record is left out. The first reason that applies counts. A playback finds the last three. */
typedef enum {
    WY_SKIP_STEP,
    WY_SKIP_OTHER_PARTITION,
    WY_SKIP_NO_SUBMIT,
    WY_SKIP_NEVER_STARTED,
    WY_SKIP_NO_GPUS,
    WY_SKIP_NO_SIZE,
    WY_SKIP_ZERO_RUNTIME,
    WY_SKIP_DUPLICATE,
    WY_SKIP_OUTSIDE_REPEAT,
    WY_SKIP_OUTSIDE_PERIOD,
    WY_SKIP_THINNED,
    WY_SKIP_REASONS
} wy_skip_reason;
/* "step", "other_partition" and so on, NULL */
extern const char *const wy_skip_reason_names[];

/* The text fields of a row, each empty if absent. `classify` reduces them to a kind, and only that is stored. */
typedef struct {
    int64_t line;
    const char *partition, *name, *trace, *pool;
} wy_log_job_names;

enum { WY_UNWANTED_KIND = -1 };

/* How to read a log. `source` needs its file, `format` may be unstated, and the rest zero. */
typedef struct {
    wy_file_keys source;
    wy_job_log_format format;
    const char *const *header;          /* the names of the columns, for a file without them; NULL-terminated */
    const char *columns[WY_LOG_FIELDS]; /* a column's name, "none", or NULL to go by the usual names */
    double unit_s[WY_LOG_TIMES];        /* of bare numbers; 0 to go by the column's name */
    bool has_time_zero;                 /* the user has said what numeric times count from */
    wy_tick warmup;                     /* how far below zero a submit time may be */
    double cores_per_node;              /* 0 for 1 */
    bool drops_without_gpus;
    bool needs_cores;                         /* the fleet knows its cores, so they count even beside a job's nodes */
    const char *reading_units[WY_LOG_FIELDS]; /* from the lists below; NULL to go by the column's name */

    /* Sets `*kind` to a number below WY_MOST_LOG_KINDS, or to WY_UNWANTED_KIND to skip the job. The reader puts the row
     * in front of its error. If it is NULL, every kind is 0. */
    bool (*classify)(void *data, const wy_log_job_names *names, int *kind, GError **error);
    void *data;
    bool needs_partition, needs_name;
} wy_job_log_file;

/* The units that a column of energy, and one of utilization, may have. NULL-terminated. */
extern const char *const wy_log_energy_units[], *const wy_log_share_units[];

/* What was measured of a job. */
typedef struct {
    float node_w, job_w; /* the mean of one node, or else of all together; 0 if unmeasured */
    float utilization;   /* from 0 to 1; NAN if unmeasured */
} wy_log_reading;

/* 38 bytes, so that ten million fit in memory with their ids and room to sort them. */
typedef struct __attribute__((packed)) {
    double size;        /* GPUs, or else nodes */
    union {             /* 0 if unknown */
        uint32_t nodes; /* of a job with GPUs */
        uint32_t cores; /* of any other */
    };
    uint32_t id; /* the row's number, or one more than where its text starts in `ids` */
    uint16_t kind;
    wy_tick submit : 40; /* from the log's time zero */
    wy_tick wait : 36;   /* -1 if unknown */
    wy_tick runtime : 36;
    wy_tick limit : 36; /* 0 if there is none */
    bool size_in_gpus : 1;
    bool gives_only_cores : 1; /* so its nodes are those over `cores_per_node` */
    bool is_still_running : 1;
    bool was_suspended : 1; /* so it held its nodes for less than the time from its start to its end */
    bool shares_gpu : 1;    /* by shards or MPS */
    bool has_slices : 1;    /* its GPUs are MIG's slices */
    bool is_loose_part : 1; /* of a heterogeneous job, and unlike the part before it */
} wy_log_record;

/* Once read it does not change, so threads may share it. */
typedef struct {
    char *sha256;
    wy_job_log_format format;
    char *columns; /* which were read, in words */
    bool has_column[WY_LOG_FIELDS];
    bool took_unit[WY_LOG_TIMES]; /* some duration in the column was a bare number, in its column's unit */
    GPtrArray *warnings;          /* of char; each names the key that resolves it */

    int64_t rows; /* `count` and all that were skipped */
    int64_t skipped[WY_SKIP_REASONS];
    bool records_gpus;
    bool lists_resources; /* as Slurm does, so GPUs would show if a job had any */
    int64_t without_gpus; /* jobs that ran without a GPU, whether kept or skipped */

    bool has_timestamps;
    wy_tick zero_utc;               /* what its times count from; WY_NEVER if it has no dates */
    char *zone_name;                /* of the site, if the log tells it */
    wy_tick first_submit, last_end; /* from time zero */

    size_t count;
    wy_log_record *records;
    wy_log_reading *readings; /* one for each record; NULL unless such a column is named */
    uint32_t *order;          /* of the records by submit time, and then by row */
    char *ids;                /* NULL without a column of them */
} wy_job_log;

/* Times are rounded to the nearest tick, and a run time or limit above zero to at least one. */
wy_job_log *wy_job_log_read(const wy_job_log_file *spec, GError **error);
void wy_job_log_free(wy_job_log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_job_log, wy_job_log_free)

/* The record's start, from the log's time zero; its submit time if the log does not say. */
static inline wy_tick wy_log_start(const wy_log_record *record)
{
    wy_tick submit = record->submit, wait = record->wait;
    return submit + MAX(wait, 0);
}

/* Its id, in a log that has `ids`. */
static inline const char *wy_job_log_id(const wy_job_log *log, const wy_log_record *record)
{
    return log->ids + (record->id - 1);
}

/* What was measured of one of the log's records. */
static inline wy_log_reading wy_job_log_reading(const wy_job_log *log, const wy_log_record *record)
{
    return log->readings ? log->readings[record - log->records] : (wy_log_reading){0, 0, NAN};
}

/* The job at `index` in submit order. */
static inline const wy_log_record *wy_job_log_at(const wy_job_log *log, size_t index)
{
    return &log->records[log->order[index]];
}
