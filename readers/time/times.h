/* The one reader of a table's times. A time may be a timestamp, a number, or spread over columns for its date and its
 * hour. docs/tables.md lists what is accepted. */
#pragma once

#include "readers/file_keys.h"
#include "readers/table/table.h"

/* Whether `name` plainly heads a column of times, as `timestamp`, `Time (UTC)` and `seconds` do. */
bool wy_is_time_heading(const char *name);

/* Returns the column of times among a header's `names`, or WY_NO_COLUMN. A plain heading comes first. Failing that,
 * and unless `must_be_plain`, it is the first with a word such as "interval start" in it. */
int wy_time_column_among(const char *const *names, bool must_be_plain);

/* What has been learned of a table's times, such as the order of day and month. */
typedef struct wy_times wy_times;

/* Borrows `table`. Of `keys` it copies time_unit, timezone, date_order, lead and usual_zone. */
wy_times *wy_times_new(wy_table *table, const wy_file_keys *keys);
void wy_times_free(wy_times *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_times, wy_times_free)

/* Returns the column whose date goes with a time of day in `column`, or WY_NO_COLUMN. */
int wy_date_column_among(const char *const *names, int column);
/* The zone of the column's times that have no offset. `times` may own it. */
const wy_zone *wy_times_zone(wy_times *times, int column);
/* Whether the column's times are the ends of intervals: its heading says so, or its rows had 24:00 and no 00:00. */
bool wy_times_mark_ends(wy_times *times, int column);

/* The rest read the table's present row. They fail with the file, the line, the column and the cell. */

/* Whether the time is meant as a date, and not as a number such as 1500 or 1500 s. It may still be a bad date. */
bool wy_times_is_date(wy_times *times, int column);
/* Reads a date, with its time of day. Unless date_order is stated, the first date that shows the order settles it for
 * the whole table, even from a later row. */
bool wy_times_date(wy_times *times, int column, wy_moment *moment, GError **error);
/* Reads a number as seconds. `*has_unit` is false if neither the cell, the heading nor time_unit gave a unit. */
bool wy_times_number(wy_times *times, int column, double *seconds, bool *has_unit, GError **error);
/* Reads a date, or else seconds or milliseconds since 1970. */
bool wy_times_moment(wy_times *times, int column, wy_moment *moment, GError **error);
