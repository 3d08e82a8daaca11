/* The one reader of a table's times. A time may be a timestamp, a range, a number, or spread over several columns.
 * docs/tables.md lists what is accepted. */
#pragma once

#include "core/result.h"
#include "readers/file_keys.h"
#include "readers/time/headings.h"

/* What has been learned of a table's times, such as the order of day and month. */
typedef struct wy_times wy_times;

/* Call it before the first row. It borrows `table`, and of `keys` it uses file, time_unit, timezone, date_order, lead
 * and usual_zone. */
wy_times *wy_times_new(wy_table *table, const wy_file_keys *keys);
void wy_times_free(wy_times *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_times, wy_times_free)

/* Makes messages call `timezone` by another name, which it borrows. */
void wy_times_name_zone_key(wy_times *times, const char *key);

/* The zone of the column's times that have no offset. `times` may own it. */
const wy_zone *wy_times_zone(wy_times *times, int column);
/* Whether the column's times are the ends of intervals: its heading says so, or its rows had 24:00 and no 00:00. */
bool wy_times_mark_ends(wy_times *times, int column);
/* What is worth knowing of the times read so far, as when the key timezone has overruled the file; or NULL. It names
 * the file. */
const char *wy_times_warning(const wy_times *times);

/* Call it after the last row. If the times were all dates, or all numbers, it mentions the keys for the other kind. */
void wy_times_mention_keys(const wy_times *times, wy_result *notes);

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
