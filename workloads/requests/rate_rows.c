/* Turns rows of rates, or of counts for each interval, into arrivals. */
#include "core/series.h"
#include "core/statistics.h"
#include "readers/excerpt.h"
#include "workloads/requests/arrivals.h"

/* Among even rows, a gap of over so many steps is a hole in the log. */
#define HOLE_STEPS 2.5

/* Sets the median gap, and whether the values look like a running total. */
static bool measure(const wy_rate_rows *rows, double *step_s, bool *keeps_rising, GError **error)
{
    g_autofree double *values = wy_series_new(rows->count, error);
    if (!values)
        return false;
    for (size_t i = 0; i < rows->count; i++)
        values[i] = rows->rows[i].value;
    *keeps_rising = wy_keeps_rising(values, rows->count);
    for (size_t i = 0; i + 1 < rows->count; i++)
        values[i] = rows->rows[i + 1].time_s - rows->rows[i].time_s;
    return wy_quantiles(values, rows->count - 1, (double[]){0.5}, 1, step_s, error);
}

static void warn_of_holes(const wy_requests *arrivals, const wy_rate_rows *rows, double step_s)
{
    size_t holes = 0;
    double longest_s = 0, from_s = 0;
    for (const wy_rate_row *row = rows->rows; rows->is_even && row + 1 < rows->rows + rows->count; row++) {
        double gap_s = row[1].time_s - row->time_s;
        holes += gap_s > HOLE_STEPS * step_s;
        from_s = gap_s > longest_s ? row->time_s : from_s;
        longest_s = MAX(longest_s, gap_s);
    }
    if (holes)
        wy_result_warn(arrivals->notes,
                       "%s has a row every %g s, but also %zu gap%s, the longest of %.4g h from %s; %s, so add rows "
                       "there if the logger was out",
                       arrivals->spec->source.file, step_s, holes, holes == 1 ? "" : "s", longest_s / 3600,
                       wy_time_text(arrivals->period->start_utc + (wy_tick)(from_s * WY_SECOND)).text,
                       rows->are_counts ? "no requests come in a gap" : "the rate before a gap holds through it");
}

bool wy_requests_add_rows(wy_requests *arrivals, const wy_rate_rows *rows, GError **error)
{
    if (rows->count < 2)
        return wy_fail(error, "it takes two rates to tell how long one holds; add a row, or use serving.rate_per_s");
    double step_s;
    bool keeps_rising;
    if (!measure(rows, &step_s, &keeps_rising, error))
        return false;
    for (const wy_rate_row *row = rows->rows, *last = row + rows->count - 1; row <= last; row++) {
        double length_s = row < last ? row[1].time_s - row->time_s : step_s;
        if (rows->are_counts && (rows->mark_ends || (rows->is_even && length_s > 1.5 * step_s)))
            length_s = step_s;
        double from_s = row->time_s - (rows->mark_ends ? length_s : 0);
        double to_s = row < last && !rows->are_counts ? row[1].time_s : from_s + length_s;
        if (!wy_requests_add_rate(arrivals, from_s, to_s, row->value / (rows->are_counts ? length_s : 1), error))
            return false;
    }
    const wy_file_keys *keys = &arrivals->spec->source;
    warn_of_holes(arrivals, rows, step_s);
    if (rows->are_counts && keeps_rising)
        wy_result_warn(arrivals->notes,
                       "\"%s\" in %s keeps rising; if it is a running total, give the differences instead",
                       wy_excerpt_of(rows->heading).text, keys->file);
    if (rows->are_counts && step_s != 1 && arrivals->spec->format != WY_COUNT_ROWS)
        wy_result_mention(
            arrivals->notes,
            "\"%s\" in %s is read as the requests in each %g s; if it is a rate a second, set %s to rates",
            wy_excerpt_of(rows->heading).text, keys->file, step_s, wy_setting(keys->lead, "format").text);
    return true;
}
