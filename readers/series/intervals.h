/* The one reader of timed series: a column of times, and any number of columns of readings. It puts the rows in order
 * on the grid of their interval, with NAN where there is no reading, and makes nothing up. docs/how-to/meters-check.md
 * lists what it accepts. */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"
#include "readers/series/quantity.h"

/* Times x columns, of the rows and of the grid. */
enum { WY_MOST_CELLS = 100000000 };

typedef struct {
    /* Its name, or a part that only one name has. Without a header, columns are named 1, 2 and so on. If NULL, it is
     * the one named as `meter`, or where only one is asked for, the only one with such a unit, or the only one at all.
     */
    const char *name;
    const char *meter;                    /* may be NULL */
    const wy_quantity *const *quantities; /* what it may hold, NULL-terminated */
    const wy_unit *unit;                  /* if NULL, it becomes the one that the column's name or cells give, if any */
    const char *flag_column;              /* may be NULL */
    const char *const *flags;             /* the cells there that mark a reading, NULL-terminated */
    const char *id;                       /* with the file's `id_column`, the cell there of its rows, in any case */

    /* Filled in, and for the caller to g_free, also after a failure. */
    char *heading;  /* with any unit that stands elsewhere in the file; NULL if there is no header */
    double *values; /* as they were written, one for each time */
    bool *is_flagged;
} wy_interval_column;

/* Each allows more than the one before. */
typedef enum {
    WY_EVEN_TIMES,
    WY_CALENDAR_TIMES, /* local days and months, which vary in length */
    WY_ANY_TIMES,      /* rows that fit no grid are taken as they are, as a register's may be */
} wy_spacing;

typedef struct {
    wy_file_keys keys; /* without a `step`, it is the median gap between rows */
    wy_spacing spacing;
    /* The grid covers this span. With -WY_NEVER or WY_NEVER, it reaches one time beyond the rows on that side, so that
     * each row has an interval before and after it. */
    wy_tick from_utc, to_utc;
    wy_interval_column *columns;
    size_t column_count;
    wy_result *notes;  /* for warnings */
    wy_tick start_utc; /* what the key `start` says; the rows then follow each other at `step` */
} wy_interval_file;

typedef struct {
    size_t count;
    wy_tick *times;              /* in UTC, rising; for the caller to g_free, also after a failure */
    wy_label step;               /* 15min, 1d, month or irregular */
    bool marks_end;              /* the column of times has a name such as "Interval end", or has 24:00 and no 00:00 */
    bool has_spans;              /* the layout itself says where each interval starts and ends */
    bool is_untabled, is_in_utc; /* of the first: the file is Green Button or NEM12; and the former */
} wy_intervals;

/* What the user calls `timezone`. Where a meter file is read by flags, --timezone is the tariff's. */
static inline const char *wy_interval_zone_key(const wy_file_keys *keys)
{
    return g_strcmp0(keys->lead, "--") ? "timezone" : "load_timezone";
}

/* Whether each value is of the interval that ends at its time, given what the key `stamps` says. */
static inline bool wy_intervals_end_at_times(const wy_intervals *intervals, wy_stamps stamps)
{
    return !intervals->has_spans && (stamps == WY_STAMPS_UNSTATED ? intervals->marks_end : stamps == WY_STAMPS_END);
}

/* `grids` has a zeroed entry for each column. It fills the first, or each where the columns have times of their own.
 * The caller frees `*sha256`. */
bool wy_intervals_read(const wy_interval_file *file, wy_intervals *grids, char **sha256, GError **error);

/* The unit of one of the column's quantities that `text` holds, or NULL. */
const wy_unit *wy_interval_unit(const wy_interval_column *column, const char *text);
