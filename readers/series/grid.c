/* From the times of a file's rows to the times that it should have. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/statistics.h"
#include "readers/series/parts.h"

#define MEAN_MONTH (WY_LONGEST / 1200)
/* So many equal gaps in a row are no outage. */
enum { GAPS_OF_ANOTHER_STEP = 24 };

/* Steps are counted on the clock of `zone`, where a day may have 23 hours. */
typedef struct {
    const wy_zone *zone;
    wy_tick origin_utc, step;
} grid;

static wy_tick grid_time(const grid *g, int64_t place)
{
    if (g->step != MEAN_MONTH)
        return wy_zone_to_utc(g->zone, g->origin_utc + wy_zone_offset(g->zone, g->origin_utc) + place * g->step);
    wy_civil first = wy_civil_at(g->zone, g->origin_utc);
    int64_t months = first.month - 1 + place, years = wy_floor_div(months, 12);
    int64_t days = wy_days_since_epoch(first.year + (int)years, (int)(months - 12 * years) + 1, first.day);
    return wy_zone_to_utc(g->zone, days * WY_DAY + first.time_of_day);
}

static int64_t nearest_place(const grid *g, wy_tick utc)
{
    return wy_floor_div(utc - g->origin_utc + g->step / 2, g->step);
}

/* A logger that polls is a little early or late. */
static wy_tick jitter(wy_tick step)
{
    return MIN(step / 10, WY_MINUTE);
}

static wy_tick rounded(wy_tick ticks, wy_tick step)
{
    const wy_tick units[] = {WY_HOUR, WY_MINUTE, 5 * WY_SECOND, WY_SECOND};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        wy_tick whole = wy_floor_div(ticks + units[i] / 2, units[i]) * units[i];
        if (units[i] <= step + jitter(step) && ABS(whole - ticks) <= jitter(step) / 2)
            return whole;
    }
    return ticks;
}

/* Returns the first row that is not on the grid, or NULL. */
static const wy_interval_row *place_rows(const grid *g, wy_interval_row *rows, size_t count)
{
    for (wy_interval_row *row = rows; row < rows + count; row++) {
        row->place = nearest_place(g, row->utc);
        if (ABS(row->utc - grid_time(g, row->place)) > jitter(g->step))
            return row;
    }
    return NULL;
}

/* Where the clocks go back, a time that does not pass those before it is of the second round. */
static void settle_repeated_times(wy_interval_row *rows, size_t count)
{
    bool is_reversed = rows[count - 1].utc < rows[0].utc, has_turned = false;
    wy_tick latest = -WY_NEVER;
    wy_interval_row *before = rows;
    int repeats = 0; /* rows in the last hour that the clocks repeated */
    for (size_t i = 0; i < count; i++) {
        wy_interval_row *row = &rows[is_reversed ? count - 1 - i : i];
        if (row->repeat) {
            if (ABS(row->utc - latest) >= row->repeat) {
                latest = -WY_NEVER;
                has_turned = false;
            }
            has_turned |= row->utc < latest;
            /* The last interval of summer time may end at an hour that the clocks never show. */
            if (has_turned && !before->repeat && before->utc > row->utc + row->repeat &&
                before->utc - row->utc < 2 * (wy_tick)row->repeat)
                before->utc -= row->repeat;
            if (has_turned || row->utc == latest)
                row->utc += row->repeat;
            else
                latest = row->utc;
        } else if (!before->repeat && before != row && row->utc == before->utc && before->utc - latest == 2 * WY_HOUR &&
                   !has_turned && repeats == 1) {
            before->utc -= WY_HOUR; /* hours by their ends: 01:00, 02:00, and 02:00 again */
        }
        repeats = row->repeat ? (before->repeat && before != row ? repeats + 1 : 1) : repeats;
        before = row;
    }
}

static int by_time(const void *a, const void *b)
{
    const wy_interval_row *first = a, *second = b;
    if (first->utc != second->utc)
        return first->utc < second->utc ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static void sort_rows(wy_interval_row *rows, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (rows[i].utc < rows[i - 1].utc) {
            qsort(rows, count, sizeof *rows, by_time);
            return;
        }
}

/* The median gap, and of two in the middle the shorter. */
static bool find_step(const wy_interval_file *file, const wy_interval_row *rows, size_t count, wy_tick *step,
                      GError **error)
{
    g_autofree double *gaps = g_new(double, count);
    size_t gap_count = 0;
    for (size_t i = 1; i < count; i++)
        if (rows[i].utc > rows[i - 1].utc)
            gaps[gap_count++] = (double)(rows[i].utc - rows[i - 1].utc);
    if (!gap_count && count > 1)
        return wy_fail(
            error, "%s:%" PRId64 ": the row has the time of line %" PRId64 ", as all have; check the column of times",
            file->keys.file, rows[1].line, rows[0].line);
    if (!gap_count)
        return wy_fail(error, "%s has one row, which shows no interval; state it with %s", file->keys.file,
                       wy_setting(file->keys.lead, "step").text);
    size_t middle = (gap_count - 1) / 2;
    double median, share = (double)middle / (double)MAX(gap_count - 1, 1);
    if (!wy_quantiles(gaps, gap_count, &share, 1, &median, error))
        return false;
    *step = rounded(llround(median), llround(median));
    /* The day of a change of the clocks may be the median of a few. */
    if (wy_file_zone(&file->keys) && ABS(*step - WY_DAY) == WY_HOUR)
        *step = WY_DAY;
    return true;
}

static bool check_one_step(const wy_interval_file *file, const grid *g, const wy_interval_row *rows, size_t count,
                           GError **error)
{
    for (size_t i = 2, equal = 1; i < count; i++) {
        int64_t gap = rows[i].place - rows[i - 1].place;
        equal = gap > 1 && gap == rows[i - 1].place - rows[i - 2].place ? equal + 1 : 1;
        if (equal == GAPS_OF_ANOTHER_STEP)
            return wy_fail(error,
                           "%s:%" PRId64 ": rows are %s apart here and %s elsewhere; split the file, or set %s to %s "
                           "to count those between as missing",
                           file->keys.file, rows[i - equal].line, wy_duration_text(gap * g->step).text,
                           wy_duration_text(g->step).text, wy_setting(file->keys.lead, "step").text,
                           wy_duration_text(g->step).text);
    }
    return true;
}

static bool make_room(const wy_interval_file *file, int64_t count, size_t most, wy_tick first_utc, wy_tick last_utc,
                      wy_intervals *intervals, GError **error)
{
    if (count > (int64_t)most)
        return wy_fail(error, "%s runs from %s to %s, which is too many steps of %s; check those times",
                       file->keys.file, wy_time_text(file->from_utc == -WY_NEVER ? first_utc : file->from_utc).text,
                       wy_time_text(file->to_utc == WY_NEVER ? last_utc : file->to_utc).text, intervals->step.text);
    intervals->count = (size_t)MAX(count, 0);
    intervals->times = g_try_new(wy_tick, intervals->count + 1);
    return intervals->times || wy_fail_system(error, "%s: there is no memory for its times", file->keys.file);
}

static bool list_grid(const wy_interval_file *file, const grid *g, wy_interval_row *rows, size_t count, size_t most,
                      wy_intervals *intervals, GError **error)
{
    int64_t first = rows[0].place - 1, last = rows[count - 1].place + 1;
    if (file->from_utc != -WY_NEVER) {
        first = nearest_place(g, file->from_utc);
        first += grid_time(g, first) < file->from_utc;
    }
    if (file->to_utc != WY_NEVER) {
        last = nearest_place(g, file->to_utc);
        last -= grid_time(g, last) > file->to_utc;
    }
    intervals->step = g->step == MEAN_MONTH ? (wy_label){"month"} : wy_duration_text(g->step);
    if (!make_room(file, last - first + 1, most, rows[0].utc, rows[count - 1].utc, intervals, error))
        return false;
    for (size_t i = 0; i < intervals->count; i++)
        intervals->times[i] = grid_time(g, first + (int64_t)i);
    for (size_t i = 0; i < count; i++)
        rows[i].place -= first;
    return true;
}

static bool list_rows(const wy_interval_file *file, wy_interval_row *rows, size_t count, size_t most,
                      wy_intervals *intervals, GError **error)
{
    intervals->step = (wy_label){"irregular"};
    if (!make_room(file, (int64_t)count + 2, most, rows[0].utc, rows[count - 1].utc, intervals, error))
        return false;
    wy_tick *times = intervals->times;
    size_t last = 0;
    times[0] = file->from_utc == -WY_NEVER ? rows[0].utc - 1 : file->from_utc;
    for (wy_interval_row *row = rows; row < rows + count; row++) {
        if (row->utc > times[last] && row->utc <= file->to_utc)
            times[++last] = row->utc;
        row->place = row->utc == times[last] ? (int64_t)last : -1;
    }
    wy_tick end = file->to_utc == WY_NEVER ? times[last] + 1 : file->to_utc;
    if (end > times[last])
        times[++last] = end;
    intervals->count = last + 1;
    return true;
}

/* The length that all the rows state, if they lie a whole number of those apart; otherwise 0. */
static wy_tick common_length(const wy_interval_row *rows, size_t count)
{
    wy_tick length = 0;
    for (size_t i = 0; i < count && !length; i++)
        length = rows[i].length;
    for (size_t i = 0; i < count && length; i++)
        if ((rows[i].length && rows[i].length != length) || (rows[i].utc - rows->utc) % length)
            return 0;
    return length;
}

bool wy_interval_grid(const wy_interval_file *file, wy_batch *batch, size_t most, wy_intervals *intervals,
                      GError **error)
{
    wy_interval_row *rows = batch->rows;
    size_t count = batch->count;
    settle_repeated_times(rows, count);
    sort_rows(rows, count);
    wy_tick step = MAX(file->keys.step, 0);
    bool has_lengths =
        batch->has_spans || (!step && file->spacing != WY_ANY_TIMES &&
                             !wy_intervals_end_at_times(intervals, file->keys.stamps) && wy_rows_abut(rows, count));
    if (has_lengths) {
        grid even = {NULL, rows->utc, common_length(rows, count)};
        return even.step && !place_rows(&even, rows, count)
                   ? list_grid(file, &even, rows, count, most, intervals, error)
                   : wy_interval_spans(file, batch, most, intervals, error);
    }
    if (!step && !find_step(file, rows, count, &step, error))
        return false;
    wy_tick origin_utc = file->keys.start ? rows[0].utc : rounded(rows[0].utc, step);
    bool is_calendar = file->spacing >= WY_CALENDAR_TIMES && step > WY_HOUR, is_free = file->spacing == WY_ANY_TIMES;
    bool is_monthly = is_calendar && file->keys.step <= 0 && ABS(step - MEAN_MONTH) < 3 * WY_DAY;
    bool may_be_months = is_monthly && wy_civil_at(wy_file_zone(&file->keys), origin_utc).day <= 28;
    /* Days from a local midnight are local days, even where the rows end before the clocks change. */
    bool are_days =
        is_calendar && step % WY_DAY == 0 && !wy_civil_at(wy_file_zone(&file->keys), origin_utc).time_of_day;
    const grid grids[] = {{wy_file_zone(&file->keys), origin_utc, MEAN_MONTH},
                          {are_days ? wy_file_zone(&file->keys) : NULL, origin_utc, step},
                          {are_days ? NULL : wy_file_zone(&file->keys), origin_utc, step}};
    const wy_interval_row *stray = rows;
    for (const grid *g = grids + !may_be_months; g < grids + 2 + is_calendar; g++) {
        stray = place_rows(g, rows, count);
        if (!stray)
            return (file->keys.step > 0 || is_free || check_one_step(file, g, rows, count, error)) &&
                   list_grid(file, g, rows, count, most, intervals, error);
    }
    if (is_free && file->keys.step <= 0)
        return list_rows(file, rows, count, most, intervals, error);
    return wy_fail(error,
                   "%s:%" PRId64 ": %s is not a whole number of steps of %s after the first time, %s; give every row "
                   "the same interval, or %s",
                   file->keys.file, stray->line, wy_time_text(stray->utc).text, wy_duration_text(step).text,
                   wy_time_text(rows[0].utc).text,
                   is_monthly ? "date each month by its first day" : "check the time zone");
}
