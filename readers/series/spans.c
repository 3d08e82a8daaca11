/* The grid of rows that state their own lengths, where those differ: billing periods, or a change from hours to quarter
 * hours. */
#include <inttypes.h>

#include "core/buffer.h"
#include "readers/series/parts.h"

bool wy_rows_abut(const wy_interval_row *rows, size_t count)
{
    size_t gaps = 0, abutting = 0;
    for (size_t i = 1; i < count; i++) {
        gaps += rows[i].utc > rows[i - 1].utc;
        abutting += rows[i - 1].length && rows[i].utc == rows[i - 1].utc + rows[i - 1].length;
    }
    return count == 1 ? rows->length > 0 : 2 * abutting > gaps;
}

typedef struct {
    const wy_interval_file *file;
    wy_intervals *intervals;
    size_t capacity, most;
} edges;

/* Adds an edge, if it lies within the file's span and after the last one. */
static bool add_edge(edges *list, wy_tick utc, GError **error)
{
    wy_intervals *to = list->intervals;
    if (utc < list->file->from_utc || utc > list->file->to_utc || (to->count && utc <= to->times[to->count - 1]))
        return true;
    if (to->count >= list->most)
        return wy_fail(error, "%s has too many intervals by %s; check its times", list->file->keys.file,
                       wy_time_text(utc).text);
    if (!wy_reserve(&to->times, &list->capacity, to->count + 2))
        return wy_fail_system(error, "%s: there is no memory for its times", list->file->keys.file);
    to->times[to->count++] = utc;
    return true;
}

/* A gap counts as so many missing intervals of `length`. */
static bool add_gap(edges *list, wy_tick from, wy_tick to, wy_tick length, GError **error)
{
    from += MAX(list->file->from_utc - from, 0) / length * length;
    for (; from < MIN(to, list->file->to_utc); from += length)
        if (!add_edge(list, from, error))
            return false;
    return add_edge(list, to, error);
}

/* Some files give every day 24 hours. */
static wy_tick end_of(const wy_interval_row *row, const wy_interval_row *next, wy_tick usual)
{
    wy_tick end = row->utc + (row->length ? row->length : usual);
    bool reaches = next && next->utc > row->utc &&
                   (row->length ? row->length >= WY_DAY / 2 && ABS(next->utc - end) == WY_HOUR
                                : next->utc - row->utc <= MAX(usual, WY_HOUR));
    return reaches ? next->utc : end;
}

/* The name of the step of a file whose longest interval is `longest`. A day may have 25 hours. */
static wy_label step_name(wy_tick longest)
{
    if (longest >= 27 * WY_DAY && longest <= 35 * WY_DAY)
        return (wy_label){"month"};
    return wy_duration_text(longest % WY_DAY == WY_HOUR && longest > WY_DAY ? longest - WY_HOUR : longest);
}

bool wy_interval_spans(const wy_interval_file *file, wy_batch *batch, size_t most, wy_intervals *intervals,
                       GError **error)
{
    edges list = {file, intervals, .most = most};
    wy_interval_row *rows = batch->rows, *last = rows + batch->count;
    wy_tick usual = rows->length ? rows->length : WY_HOUR, longest = 0,
            end = file->from_utc == -WY_NEVER ? rows->utc - usual : file->from_utc;
    for (wy_interval_row *row = rows, *next; row < last; row = next) {
        for (next = row; next < last && next->utc == row->utc && next->length == row->length;)
            next++;
        if (!add_gap(&list, MIN(end, row->utc), row->utc, usual, error))
            return false;
        end = end_of(row, next < last ? next : NULL, usual);
        if (next < last && end > next->utc)
            return wy_fail(error,
                           "%s:%" PRId64 ": the interval overlaps that of line %" PRId64
                           ", at %s; keep the readings of one length",
                           file->keys.file, next->line, row->line, wy_time_text(next->utc).text);
        usual = end - row->utc;
        longest = MAX(longest, usual);
        for (wy_interval_row *same = row; same < next; same++)
            same->place = row->utc >= file->from_utc && end <= file->to_utc ? (int64_t)intervals->count - 1 : -1;
    }
    intervals->step = step_name(longest);
    return add_gap(&list, end, file->to_utc == WY_NEVER ? end : file->to_utc, usual, error) &&
           (intervals->times ||
            wy_fail(error, "%s has no interval in the period; check start and end", file->keys.file));
}
