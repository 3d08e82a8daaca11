/* What the files of the reader of timed series share. Each layout adds rows to batches, which then go on grids. */
#pragma once

#include "readers/series/intervals.h"
#include "readers/series/labels.h"
#include "readers/time/times.h"

/* What a file calls the unit of its values, in a column or above the header. */
#define WY_UNIT_HEADINGS \
    "((value|usage|energy|price|measurement)[ " \
    "_-]?)?(units?|uom)|units?.?(of.?measure(ment)?|type)|einheit|unit[e\u00E9]"

/* The columns of a table that has a row for each day. */
typedef struct {
    int first, end;  /* of those that hold readings; the same if there are none */
    int per_day;     /* on a day of 24 hours. The other columns are for the hour that the clocks repeat */
    int first_extra; /* of those */
    bool counts_on;  /* they are numbered on from the others, as HE25 is, and so hold the day's last hour */
} wy_day_columns;

/* Which columns of a table hold what. Each is WY_NO_COLUMN if there is none. */
typedef struct {
    const wy_interval_file *file;
    bool has_header;
    int time, id, unit, length;
    bool is_unit_doubtful; /* its column may say "Active Import (kW)", or only "Actual" */
    wy_time_heading time_heading;
    int *values, *flags; /* one for each of the file's columns */
    int passed_over;     /* such as an export beside the import that is read */
    wy_day_columns day;
} wy_interval_layout;

typedef struct {
    wy_tick utc;
    wy_tick length; /* 0 unless the file states it */
    int64_t line;
    int64_t place;  /* among the times of the grid; outside them if it lies outside the span */
    int32_t repeat; /* how much later the clocks show that time again, or 0 */
    uint32_t index; /* among the rows as they were read */
} wy_interval_row;

/* Rows, and the columns that are read from them: all, or one if each has rows of its own. */
typedef struct wy_batch {
    size_t first, end; /* of the columns */
    wy_interval_row *rows;
    size_t count, capacity;
    struct wy_batch *twin; /* the next with the same id */
    wy_labels *labels;     /* NULL unless the rows are those of a table */
    bool marks_end, has_spans;
} wy_batch;

/* A column's cells, in the order of the file. */
typedef struct {
    double *values;
    bool *is_flagged;
    size_t value_capacity, flag_capacity;
    wy_label unit;             /* as the last cell that had one wrote it */
    const wy_unit *cells_unit; /* what that stands for */
    bool has_plain;            /* some cell is a number alone */
} wy_interval_cells;

typedef struct {
    const wy_interval_file *file;
    wy_bytes *bytes;
    wy_interval_cells *columns;
    wy_batch *batches;
    size_t batch_count, kept_rows;
    char *sha256;

    /* Of a table. */
    wy_interval_layout layout;
    wy_table *table;
    wy_times *times;
    int64_t last_line; /* of bare values */
} wy_interval_reader;

/* Makes one batch, or one for each column. */
void wy_interval_open_batches(wy_interval_reader *reader, bool one_each);
/* Adds `row` with its index. The batch's columns get a cell there, with no reading and no flag. */
bool wy_interval_add_row(wy_interval_reader *reader, wy_batch *batch, wy_interval_row row, GError **error);

/* Reads all the rows of `bytes`, which start with the text `opening`, and sets `sha256`. */
bool wy_interval_read_table(wy_interval_reader *reader, const char *opening, GError **error);

/* A table's check_header, which fills in the wy_interval_layout at `data`. */
bool wy_interval_find_columns(void *data, const char *const *names, GError **error);
/* Reads the cell `index` of the present row as a value of the file's column `number`; NAN if there is none. */
bool wy_interval_read_value(wy_interval_reader *reader, size_t number, int index, double *value, GError **error);

/* Returns the width of a table whose first line is a row, and then sets its separator; or 0 if it has a header. */
guint wy_headerless_width(const char *opening, char *separator);
/* Gives the row of a file without times the time of its place. */
bool wy_interval_count_time(wy_interval_reader *reader, wy_interval_row *row, GError **error);

/* Looks for a run of headings such as HE1 to HE24 or 00:30 to 24:00. */
wy_day_columns wy_day_columns_among(const char *const *names, bool has_header);
/* Adds the readings of the present row, which is of the day that starts at `moment`. */
bool wy_interval_read_day(wy_interval_reader *reader, wy_batch *batch, const wy_moment *moment, GError **error);

/* If the rows are NYISO's, five minutes apart but for some at odd seconds, leaves one for every five minutes, with the
 * mean over that time. */
void wy_interval_fold_dispatches(wy_interval_reader *reader, wy_batch *batch);

/* Sorts the rows, and gives each its place on the grid, with which it fills `intervals`. It fails if that has more
 * than `most` times. */
bool wy_interval_grid(const wy_interval_file *file, wy_batch *batch, size_t most, wy_intervals *intervals,
                      GError **error);
/* Whether the sorted rows' own lengths are to be believed: most end where the next one starts. */
bool wy_rows_abut(const wy_interval_row *rows, size_t count);
/* The same as wy_interval_grid for sorted rows whose lengths differ. Each of those becomes one interval. */
bool wy_interval_spans(const wy_interval_file *file, wy_batch *batch, size_t most, wy_intervals *intervals,
                       GError **error);
