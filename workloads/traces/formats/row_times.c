#include "workloads/traces/formats/row_times.h"

#include <math.h>
#include <string.h>

/* Numbers that have no unit are seconds, but a clock past the year 5000 counts milliseconds or less. */
#define LATEST_PLAIN_S 1e11
/* Any two such times can be subtracted in microseconds. */
#define LATEST_S 4e12
/* A little over an hour, in days. */
#define WIDEST_SERIAL_GAP 0.05
#define DAY_US (WY_DAY * WY_MICROSECONDS_PER_TICK)

/* A spreadsheet's serial dates, if read as seconds, lie within a few hours and very close together. */
static bool check_serial_dates(const wy_row_times *reader, double time, GError **error)
{
    double first = reader->first_s;
    if (time <= first || time - first >= WIDEST_SERIAL_GAP || first < WY_SERIAL_DATE_1970 ||
        first >= WY_SERIAL_DATE_1970 + 100 * 365)
        return true;
    return wy_fail_row(error, reader->table,
                       "the times could be seconds or a spreadsheet's serial dates; set %s to s or d",
                       wy_setting(reader->log->spec->lead, "time_unit").text);
}

static bool read_number(wy_row_times *reader, bool is_first, int64_t *time_us, GError **error)
{
    double time_s;
    if (!wy_times_number(reader->times, reader->column, &time_s, &reader->has_unit, error))
        return false;
    if (fabs(time_s) > (reader->has_unit ? LATEST_S : LATEST_PLAIN_S))
        return wy_fail_cell(error, reader->table, reader->column, "is too large for %s; set %s to ms, us or ns",
                            reader->has_unit ? "its unit" : "seconds",
                            wy_setting(reader->log->spec->lead, "time_unit").text);
    if (is_first) {
        reader->first_s = time_s;
        reader->least_step_s = INFINITY;
    } else if (time_s > reader->last_s) {
        reader->least_step_s = MIN(reader->least_step_s, time_s - reader->last_s);
    }
    reader->last_s = time_s;
    *time_us = llround(time_s * WY_MICROSECONDS_PER_SECOND);
    return reader->has_unit || check_serial_dates(reader, time_s, error);
}

/* A time far before the last is on the next day. */
static bool read_time_of_day(wy_row_times *reader, int64_t *time_us, GError **error)
{
    double time_s;
    if (!wy_table_duration(reader->table, reader->column, &time_s, error))
        return false;
    *time_us = llround(time_s * WY_MICROSECONDS_PER_SECOND) + reader->offset_us;
    if (*time_us < reader->last_us - DAY_US / 2) {
        reader->offset_us += DAY_US;
        *time_us += DAY_US;
    }
    return true;
}

/* In the hour that the clocks show twice, the order of the rows tells which it is. */
static bool read_date(wy_row_times *reader, bool is_first, int64_t *time_us, GError **error)
{
    wy_moment moment;
    if (!wy_times_date(reader->times, reader->column, &moment, error))
        return false;
    int64_t repeat_us = moment.repeat * WY_MICROSECONDS_PER_TICK;
    *time_us = moment.utc_us + (!is_first && moment.utc_us < reader->last_us - repeat_us / 2 ? repeat_us : 0);
    if (!moment.is_skipped)
        return true;
    return wy_fail_cell(error, reader->table, reader->column,
                        "is a time that the clocks skip in %s; set %s to the logger's zone, which is often UTC",
                        wy_zone_name(moment.clock), wy_setting(reader->log->spec->lead, "timezone").text);
}

static bool is_time_of_day(const wy_row_times *reader)
{
    wy_time_heading heading = wy_time_heading_of(wy_table_names(reader->table), reader->column);
    return wy_fits("^\\d+:\\d\\d:\\d\\d([.,]\\d+)?$", wy_table_text(reader->table, reader->column)) &&
           heading.at[WY_DATE_PART] == WY_NO_COLUMN && heading.at[WY_DAY_PART] == WY_NO_COLUMN;
}

bool wy_row_times_read(wy_row_times *reader, int64_t *time_us, GError **error)
{
    bool is_first = reader->kind == WY_NO_TIME_YET;
    if (is_first) {
        reader->kind = is_time_of_day(reader)                            ? WY_TIMES_OF_DAY
                       : wy_times_is_date(reader->times, reader->column) ? WY_DATES
                                                                         : WY_NUMBERS;
        reader->log->uses |= reader->kind == WY_DATES     ? WY_USES_DATES
                             : reader->kind == WY_NUMBERS ? WY_USES_TIME_UNIT
                                                          : 0;
    }
    bool is_read = reader->kind == WY_NUMBERS ? read_number(reader, is_first, time_us, error)
                   : reader->kind == WY_DATES ? read_date(reader, is_first, time_us, error)
                                              : read_time_of_day(reader, time_us, error);
    reader->last_us = is_read ? *time_us : 0;
    return is_read;
}

static bool is_nearly_whole(double number)
{
    return number > 0.5 && fabs(number - round(number)) < 0.01;
}

void wy_row_times_review(const wy_row_times *reader)
{
    if (wy_times_warning(reader->times))
        wy_power_log_warn(reader->log, "%s", wy_times_warning(reader->times));
    double span = reader->last_s - reader->first_s, step = reader->least_step_s;
    if (reader->kind != WY_NUMBERS || reader->has_unit || step >= WIDEST_SERIAL_GAP)
        return;
    if (span < 1 || (is_nearly_whole(step * 1440) && !is_nearly_whole(step * 1000) && span < 31))
        wy_power_log_warn(reader->log,
                          "its times have no unit, and as seconds they span only %.3g s; if they are a spreadsheet's "
                          "fractions of a day, which makes %.3g h, set %s to d, or else to s",
                          span, span * 24, wy_setting(reader->log->spec->lead, "time_unit").text);
}
