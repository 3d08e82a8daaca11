/* What the opening lines of a log tell: its format, and the header comments of the Standard Workload Format. */
#pragma once

#include "workloads/logs/job_log.h"

typedef struct {
    wy_job_log_format format;
    char delimiter[32]; /* between sacct's fields; empty if that is a table's usual separator, as from a spreadsheet */
    bool opens_with_a_digit; /* so it may lack a header */

    /* NAN or empty where an SWF header does not say. */
    double unix_start_s, utc_offset_s, max_nodes, max_cores;
    char zone[64], preemption[16];
} wy_log_layout;

/* Fills in `layout` from the file's first lines. A stream cannot be read twice, so it gets the format that `spec`
 * states, or else WY_TABLE. */
bool wy_log_find_layout(const wy_job_log_file *spec, wy_log_layout *layout, GError **error);

/* The site's time zone, if the header names a usable one. The caller frees it. */
char *wy_log_layout_zone(const wy_log_layout *layout);

/* The fields of the Standard Workload Format, NULL-terminated. */
extern const char *const wy_swf_fields[];
