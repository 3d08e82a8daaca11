/* Which columns of a table tell a row's time, going by their headings. */
#pragma once

#include "readers/table/table.h"
#include "readers/time/timestamp.h"

/* Whether `name` plainly heads a column of times, as `timestamp`, `Time (UTC)` and `seconds` do. */
bool wy_is_time_heading(const char *name);

/* Returns the column of times among a header's `names`, or WY_NO_COLUMN. A plain heading comes first. Failing that,
 * and unless `must_be_plain`, it is the first with a word such as "interval start" in it. If the user has `stated` a
 * zone, a column that is headed with another comes last. */
int wy_time_column_among(const char *const *names, const wy_zone *stated, bool must_be_plain);

/* The columns that may complete a column of times. */
typedef enum {
    WY_DATE_PART,
    WY_YEAR_PART,
    WY_MONTH_PART,
    WY_DAY_PART,
    WY_MINUTE_PART,
    WY_INTERVAL_PART, /* the number of a quarter or a twelfth of the hour, from 1 */
    WY_REPEATED_PART, /* Y in the second round of the hour that the clocks repeat */
    WY_ZONE_PART,
    WY_TIME_PARTS,
} wy_time_part;

typedef struct {
    int at[WY_TIME_PARTS]; /* or WY_NO_COLUMN; the year, month and day count only if there is no date */
    bool names_end;        /* the heading says that the times are the ends of intervals */
    bool names_hour;
    wy_date_order usual_order; /* that of the grid operator whose headings these are, if any */
    const char *usual_zone;    /* likewise, or NULL */
    bool names_period;         /* the column numbers the half hours of a day, or shorter parts, from 1 */
} wy_time_heading;

/* Describes the time column `column` of a header. */
wy_time_heading wy_time_heading_of(const char *const *names, int column);

/* Whether `column` is one of the parts. */
bool wy_is_time_part(const wy_time_heading *heading, int column);
