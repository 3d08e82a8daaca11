/* What the files of the reader of timed series share. */
#pragma once

#include "readers/series/intervals.h"
#include "readers/time/times.h"

typedef struct {
    const wy_interval_file *file;
    wy_bytes *bytes; /* to free after the table */
    wy_times *times; /* to free */
    bool has_header;
    int time;            /* WY_NO_COLUMN for bare values */
    int date;            /* if the times may be only those of the day; else WY_NO_COLUMN */
    int id;              /* WY_NO_COLUMN without an id_column */
    int *values, *flags; /* the index of each of the file's columns */
    int64_t last_line;   /* of bare values */
} wy_interval_layout;

/* Finds the header, if there is one, and the columns. `layout` has room for them. */
wy_table *wy_interval_table_open(wy_interval_layout *layout, GError **error);

typedef struct {
    wy_tick utc;
    wy_tick repeat; /* how much later the clocks show that time again, or 0 */
    int64_t line;
    size_t index;  /* among the rows as they were read */
    int64_t place; /* among the times of the grid; outside them if it lies outside the span */
} wy_interval_row;

/* Sets `utc` and `repeat` from the table's present row. `row` already has its line and index. */
bool wy_interval_time(wy_interval_layout *layout, wy_table *table, wy_interval_row *row, GError **error);

/* Sorts the rows, and gives each its place on the grid, with which it fills `intervals`. It fails if that has more
 * than `most` times. */
bool wy_interval_grid(const wy_interval_file *file, wy_interval_row *rows, size_t count, size_t most,
                      wy_intervals *intervals, GError **error);
