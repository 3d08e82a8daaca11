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
    bool size_in_gpus, gives_only_cores, is_still_running, was_suspended, shares_gpu, has_slices, is_loose_part;
    wy_log_reading reading;
} wy_log_entry;

/* Initialize it with `log` and `keeps_readings` set and the rest zero. */
typedef struct {
    wy_job_log *log;
    bool keeps_readings;
    int64_t joined_parts;
    size_t record_capacity, reading_capacity, id_capacity, id_length;
} wy_log_builder;

/* Appends the entry to the log as the job of row `log->rows`. The message names no place. */
bool wy_log_builder_add(wy_log_builder *builder, const wy_log_entry *entry, GError **error);

/* If the entry is a further part of a heterogeneous job (12+1) and like the last record, adds its size to that and
 * returns true. Otherwise it sets `is_loose_part` of such a part. */
bool wy_log_builder_join_part(wy_log_builder *builder, wy_log_entry *entry);

/* After the last entry: sets the log's order and span, and ends the jobs that ran away. The message names no place. */
bool wy_log_finish(wy_job_log *log, GError **error);

/* After wy_log_finish: makes one of records that share an id and a submit time, and whose runs overlap or touch. */
void wy_log_join_duplicates(wy_job_log *log);
