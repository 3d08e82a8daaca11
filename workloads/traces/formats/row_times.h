/* The time of each row of a power log: a date, a time of day, or a number from any origin. */
#pragma once

#include "readers/time/times.h"
#include "workloads/traces/power_log.h"

/* Set the first four, and leave the rest 0. */
typedef struct {
    wy_power_log *log;
    wy_table *table;
    wy_times *times;
    int column;

    enum { WY_NO_TIME_YET, WY_DATES, WY_TIMES_OF_DAY, WY_NUMBERS } kind;
    int64_t last_us;
    int64_t offset_us; /* the days that times of day have passed */
    bool has_unit;
    double first_s, last_s, least_step_s;
} wy_row_times;

/* Reads the time of the table's present row. */
bool wy_row_times_read(wy_row_times *reader, int64_t *time_us, GError **error);
/* After the last row: warns of what was doubtful, as when the numbers look like a spreadsheet's fractions of a day. */
void wy_row_times_review(const wy_row_times *reader);
