/* The time of a row: from its cells, or in a file of bare values from its place. */
#include <inttypes.h>

#include "readers/excerpt.h"
#include "readers/series/parts.h"

/* A bare value has only its place to date it, so a line that is skipped would move every later one. */
static bool check_place(const wy_interval_layout *layout, const wy_table *table, const wy_interval_row *row,
                        GError **error)
{
    static const char *const like_a_value = "^\\[?(inf|n/?a|null|none)\\]?$|\\d[.,]\\d|^\\PL*$";
    const char *const *names = wy_table_names(table);
    if (names[1] && *names[1])
        return true;
    if (!row->index && layout->has_header && wy_fits(like_a_value, names[0]))
        return wy_fail(error,
                       "%s: \"%s\" could be a heading or the first value; write a number, nan, or a unit such as kW",
                       layout->file->keys.file, wy_excerpt_of(names[0]).text);
    if (row->index && row->line > layout->last_line + 1)
        return wy_fail(error,
                       "%s:%" PRId64 ": the line holds no value; write nan if one is missing, or remove the line",
                       layout->file->keys.file, layout->last_line + 1);
    return true;
}

static bool count_time(wy_interval_layout *layout, const wy_table *table, wy_interval_row *row, GError **error)
{
    if (!check_place(layout, table, row, error))
        return false;
    layout->last_line = row->line;
    row->utc = layout->file->start_utc + (wy_tick)row->index * layout->file->keys.step;
    return row->utc < wy_days_since_epoch(WY_LAST_YEAR + 1, 1, 1) * WY_DAY ||
           wy_fail_row(error, table, "the row falls after %d; check the start and the step", WY_LAST_YEAR);
}

bool wy_interval_time(wy_interval_layout *layout, wy_table *table, wy_interval_row *row, GError **error)
{
    wy_moment moment;
    if (layout->file->keys.start)
        return count_time(layout, table, row, error);
    if (!wy_times_moment(layout->times, layout->time, &moment, error))
        return false;
    row->utc = wy_moment_utc(&moment);
    row->repeat = moment.repeat;
    return true;
}
