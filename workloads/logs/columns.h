/* Finds which column of a log holds what: as the user says, or else by the names that logs usually have. */
#pragma once

#include "readers/table/table.h"
#include "workloads/logs/job_log.h"

typedef struct {
    const wy_job_log_file *spec;
    int at[WY_LOG_FIELDS];          /* or WY_NO_COLUMN */
    bool is_guessed[WY_LOG_FIELDS]; /* found under a name other than ours, and not stated */
    double unit_s[WY_LOG_TIMES];    /* 0 where neither the user nor the name gives one */
} wy_log_columns;

/* Serves as a table's `check_header`. `data` is a wy_log_columns with `spec` set, and this fills in its other fields
 * from the header's `names`. Fails if a column that is needed is missing or named twice. */
bool wy_log_find_columns(void *data, const char *const *names, GError **error);

/* The columns that were found, such as "submit (submit_time), nodes". The caller frees it. */
char *wy_log_describe_columns(const wy_log_columns *columns, const char *const *names);

static inline bool wy_log_has(const wy_log_columns *columns, wy_log_field field)
{
    return columns->at[field] != WY_NO_COLUMN;
}

/* The field that places a job in time: its submit time, or in a log without, its start or else its end. */
static inline wy_log_field wy_log_first_moment(const wy_log_columns *columns)
{
    return wy_log_has(columns, WY_LOG_SUBMIT)  ? WY_LOG_SUBMIT
           : wy_log_has(columns, WY_LOG_START) ? WY_LOG_START
                                               : WY_LOG_END;
}
