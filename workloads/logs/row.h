/* One row of a log, in any format, read as a job. */
#pragma once

#include "readers/time/times.h"
#include "workloads/logs/columns.h"
#include "workloads/logs/layout.h"
#include "workloads/logs/log_builder.h"

/* Counts of rows, mostly, that show afterwards whether a column was misread or a key is missing. */
typedef struct {
    int64_t epoch_submits, relative_submits, relative_line;
    bool has_fine_submit; /* one is finer than a millisecond */
    double least_submit_s, most_submit_s;
    int64_t early_starts, clock_shifts;
    int64_t waited, waited_past_runtime, runtimes_with_wait;
    int64_t gpus_unlike_nodes, several_gpus_like_nodes;
    int64_t sized_by_cores, array_ranges;
    int64_t over_full_use, words_for_gpus;
    int64_t without_submit, chained, below_a_second;
} wy_log_stats;

typedef struct {
    const wy_job_log_file *spec;
    wy_log_layout layout;
    wy_log_columns columns;
    wy_table *table;
    wy_times *times;
    wy_job_log *log;
    wy_log_stats stats;

    /* For each reading: the size of its unit; and a column that nobody named but that seems to hold it, or
     * WY_NO_COLUMN. */
    struct {
        double unit;
        int unnamed;
        bool unnamed_has_values;
    } readings[WY_LOG_FIELDS];
    bool has_readings; /* named or not */
    int width;         /* of a whole row */
} wy_log_row;

static inline const char *wy_log_text(const wy_log_row *row, wy_log_field field)
{
    return wy_table_text(row->table, row->columns.at[field]);
}

/* Adds a warning to the log, from a printf format and its arguments. */
#define wy_log_warn(row, ...) g_ptr_array_add((row)->log->warnings, g_strdup_printf(__VA_ARGS__))

/* Reads a cell that is only digits, as most of a log are, several times as fast as the table does. */
static inline bool wy_log_digits(const char *text, double *number)
{
    uint64_t value = 0;
    const char *at = text;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        value = 10 * value + digit;
    *number = (double)(int64_t)value;
    return at > text && at - text <= 15 && !*at;
}

/* Whether the field has no column, or its cell stands for no value. */
bool wy_log_is_missing(const wy_log_row *row, wy_log_field field);

/* These read a field's cell as seconds: from the log's time zero, or as a length. */
bool wy_log_read_moment(const wy_log_row *row, wy_log_field field, double *seconds, GError **error);
bool wy_log_read_duration(const wy_log_row *row, wy_log_field field, double *seconds, GError **error);

/* Sets the entry's times and `is_still_running`, and `reason` if they show why to skip it. It comes as WY_SKIP_REASONS.
 */
bool wy_log_read_times(wy_log_row *row, wy_log_entry *entry, wy_skip_reason *reason, GError **error);

/* Sets the entry's size, which is 0 if the row gives none. */
bool wy_log_read_size(wy_log_row *row, wy_log_entry *entry, GError **error);

/* Before the first row: sets `readings` and `has_readings`. Returns whether the user has named a column of them. */
bool wy_log_find_readings(wy_log_row *row);

/* Sets the reading of an entry that has its run time. */
bool wy_log_read_reading(wy_log_row *row, wy_log_entry *entry, GError **error);

/* After the last row: warns of readings that were left unused or were corrected. */
void wy_log_check_readings(const wy_log_row *row);

/* In SWF: whether the row is a part of a job that was preempted, which states 2 to 4 are. */
static inline bool wy_log_is_swf_part(const wy_log_row *row)
{
    const char *state = wy_log_text(row, WY_LOG_STATE);
    return *state >= '2' && *state <= '4' && !state[1];
}

/* In SWF: the end, in seconds, of the last record that was kept of the job with this number. NAN if there is none. */
double wy_log_swf_end(const wy_log_row *row, const char *id);

/* After the last row: sets the log's time zero, and from `stats` corrects the log, adds warnings to it or fails. */
bool wy_log_check_whole(const wy_log_row *row, GError **error);

/* The start of 2199, in seconds from 1970. */
#define WY_MOST_LOG_TIME_S 7226582400.0
/* Submit times from here on count from 1970: it is 1980, or else ten years into a log. */
#define WY_LEAST_EPOCH_S 315532800.0
