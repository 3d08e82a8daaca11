/* Collects a job log's records, whatever format they come in, and puts them in order. */
#pragma once

#include "workloads/logs/job_log.h"

/* A job as the file has it, with times in seconds. */
typedef struct {
    const char *id; /* NULL in a log without ids */
    int kind;
    double submit_s;
    double wait_s;             /* NAN if unknown */
    double runtime_s;          /* NAN if it runs until the latest time in the log */
    double limit_s;            /* 0 if there is none */
    double size, nodes, cores; /* as in a record */
    bool size_in_gpus, gives_only_cores, is_still_running;
    wy_log_reading reading;
} wy_log_entry;

/* Initialize it with `log` and `keeps_readings` set and the rest zero. */
typedef struct {
    wy_job_log *log;
    bool keeps_readings;
    size_t record_capacity, reading_capacity, id_capacity, id_length;
} wy_log_builder;

/* Appends the entry to the log as the job of row `log->rows`. The message names no place. */
bool wy_log_builder_add(wy_log_builder *builder, const wy_log_entry *entry, GError **error);

/* After the last entry: sets the log's order and span. The message names no place. */
bool wy_log_finish(wy_job_log *log, GError **error);

/* After wy_log_finish: where records share an id, a submit time and a start, keeps only the one that ran longest. */
void wy_log_drop_duplicates(wy_job_log *log);
