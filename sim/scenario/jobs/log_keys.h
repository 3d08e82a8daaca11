/* The keys under `jobs.log`, and the reading of its file, which needs nothing of the site but its zone. */
#pragma once

#include "sim/scenario/site.h"
#include "workloads/logs/job_log.h"

typedef struct {
    const wy_yaml *node;
    wy_items partition, name;
    double min_gpus, max_gpus, min_nodes, max_nodes;
    const char *trace, *pool, *class;
    double busy_w, allocated_w, power_scale;
} wy_log_rule;

typedef struct {
    const wy_yaml *node;
    const char *start, *end;
    wy_tick length;
} wy_repeat_keys;

typedef struct wy_log_keys {
    const wy_yaml *node;
    wy_file_keys source;
    wy_job_log_format format;
    wy_items header;
    const struct wy_column_keys *columns;
    const struct wy_unit_keys *units;
    const char *time_zero;
    double cores_per_node, gpus_per_node;
    wy_items partitions;
    enum { WY_KEEP, WY_DROP } without_gpus;
    const char *trace;
    wy_items rules;
    bool start_steady;
    enum { WY_RESCHEDULE, WY_AS_RUN } replay;
    const wy_repeat_keys *repeat;
    double arrival_scale;
} wy_log_keys;

extern const wy_section wy_log_section;

/* Whether `columns` gives the field a column. */
bool wy_log_names_column(const wy_log_keys *stated, wy_log_field field);

/* What the keys say of how to read the file. `header` receives the list that the result points to; the caller frees it.
 */
wy_job_log_file wy_log_file_spec(const wy_log_keys *stated, GStrv *header);
