/* Times that are spread over columns: a date, or a year, month and day; then a time of day, or the number of an hour.
 */
#include <math.h>
#include <string.h>

#include "readers/time/spelling.h"
#include "readers/time/state.h"

static const char *part_text(const wy_times *times, const wy_time_column *column, wy_time_part part)
{
    return wy_table_text(times->table, column->heading.at[part]);
}

/* The number in 7, 07:00, HE07, "01/31/2024 07" or the 02X and 2* of a repeated hour; or -1. */
static int hour_in(const char *text)
{
    if (strchr(text, '/') && strchr(text, ' ') && !strchr(text, ':'))
        text = strchr(text, ' ') + 1;
    text += g_ascii_strncasecmp(text, "HE", 2) ? 0 : 2 + (text[2] == ' ');
    size_t digits = strspn(text, G_CSET_DIGITS);
    bool is_whole = g_strv_contains(WY_NAMES("", ".0", ":00", ":00:00", "X", "x", "*", "A", "B"), text + digits);
    return is_whole && digits && digits <= 2 ? (int)g_ascii_strtoll(text, NULL, 10) : -1;
}

/* As in 14:30 and 2 PM. */
static bool is_time_of_day(const char *text)
{
    const char *rest = text + strspn(text, G_CSET_DIGITS);
    return *rest == ':' ||
           (rest > text && (!g_ascii_strncasecmp(rest, " AM", 3) || !g_ascii_strncasecmp(rest, " PM", 3)));
}

/* Under "Hour ending", 02:00 is the second hour, whatever the clocks show when it ends. */
static bool is_numbered_hour(const wy_time_column *column, const char *text)
{
    int hour = column->heading.names_hour ? hour_in(text) : -1;
    return hour >= 0 && (!strchr(text, ':') || (column->heading.names_end && hour > 0));
}

static bool is_numbered_period(const wy_time_column *column, const char *text)
{
    return column->heading.names_period && *text && !text[strspn(text, G_CSET_DIGITS)];
}

static bool holds_date_part(const wy_time_column *column)
{
    const int *at = column->heading.at;
    return at[WY_YEAR_PART] != WY_NO_COLUMN && (column->index == at[WY_MONTH_PART] || column->index == at[WY_DAY_PART]);
}

/* The number in 0, 930, 0930 or 2400; or -1. */
static int hhmm_in(const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    int number = digits && digits <= 4 && !text[digits] ? (int)g_ascii_strtoll(text, NULL, 10) : -1;
    return number <= 2400 && number % 100 < 60 ? number : -1;
}

/* Counts of hours, minutes or seconds look the same at first. So every cell of a day must fit, and one must be like
 * 0100 or reach 2300. */
static bool settles_hhmm(void *is_hhmm, const char *cell)
{
    bool *is = is_hhmm;
    int number = hhmm_in(cell);
    if (!*cell || number < 0)
        return *cell && !(*is = *is && !g_ascii_isdigit(*cell));
    bool has_turned = *is && number < 100;
    *is |= number >= 2300 || (number >= 100 && *cell == '0');
    return has_turned;
}

bool wy_times_seek_hhmm(wy_times *times, wy_time_column *column, GError **error)
{
    const char *text = wy_table_text(times->table, column->index);
    column->has_sought_hhmm = true;
    return MAX(column->heading.at[WY_DATE_PART], column->heading.at[WY_YEAR_PART]) == WY_NO_COLUMN ||
           hhmm_in(text) < 0 || settles_hhmm(&column->is_hhmm, text) ||
           wy_table_preview(times->table, column->index, settles_hhmm, &column->is_hhmm, error);
}

bool wy_times_is_split(const wy_times *times, const wy_time_column *column)
{
    if (column->heading.at[WY_DATE_PART] == WY_NO_COLUMN && column->heading.at[WY_YEAR_PART] == WY_NO_COLUMN)
        return false;
    const char *text = wy_table_text(times->table, column->index);
    return column->is_hhmm || is_time_of_day(text) || is_numbered_hour(column, text) ||
           is_numbered_period(column, text) || holds_date_part(column);
}

/* Leaves `value` alone if there is no such column. */
static bool read_whole(const wy_times *times, int column, int least, int most, int *value, GError **error)
{
    double number = *value;
    if (column != WY_NO_COLUMN && !wy_table_number(times->table, column, &number, error))
        return false;
    if (number < least || number > most || number != floor(number))
        return wy_fail_cell(error, times->table, column, "is not a whole number from %d to %d; fix it", least, most);
    *value = (int)number;
    return true;
}

/* The row's date as text, which the caller frees. */
static char *date_text(const wy_times *times, const wy_time_column *column, GError **error)
{
    const int *at = column->heading.at;
    if (at[WY_DATE_PART] == column->index)
        return g_strndup(part_text(times, column, WY_DATE_PART), strcspn(part_text(times, column, WY_DATE_PART), " "));
    if (at[WY_DATE_PART] != WY_NO_COLUMN) {
        /* Spreadsheets and pandas write a date with its midnight. */
        char *date = g_strdup(part_text(times, column, WY_DATE_PART)), *colon = strchr(date, ':'), *clock = colon;
        while (clock && clock > date && *clock != ' ' && *clock != 'T')
            clock--;
        if (clock > date && (!clock[1 + strspn(clock + 1, "0:.")] || g_str_equal(clock, " 12:00:00 AM")))
            *clock = '\0';
        return date;
    }
    int year = 0, month = wy_month_named(part_text(times, column, WY_MONTH_PART)), day = 1;
    if (!read_whole(times, at[WY_YEAR_PART], WY_FIRST_YEAR, WY_LAST_YEAR, &year, error) ||
        (!month && !read_whole(times, at[WY_MONTH_PART], 1, 12, &month, error)) ||
        !read_whole(times, at[WY_DAY_PART], 1, 31, &day, error))
        return NULL;
    if (wy_days_since_epoch(year, month, day) >= wy_days_since_epoch(year, month + 1, 1))
        return wy_fail_cell(error, times->table, at[WY_DAY_PART], "is not a day of that month; fix it");
    return g_strdup_printf("%d-%02d-%02d", year, month, day);
}

/* Adds a cell to a set of numbers, as far as the end of the day. */
static bool ends_day(void *numbers, const char *cell)
{
    int number = hour_in(cell);
    uint32_t *set = numbers;
    *set |= number >= 0 && number < 32 ? 1U << number : 0;
    return number >= 0 && number <= 1 && *set >> 4;
}

/* Likewise until there has been a 0 or a 24. */
static bool shows_first_hour(void *numbers, const char *cell)
{
    (void)ends_day(numbers, cell);
    return *(uint32_t *)numbers & (1U | 1U << 24);
}

static bool shows_twelfths(void *parts, const char *cell)
{
    return (*(int *)parts = hour_in(cell) > 4 ? 12 : 4) == 12;
}

static bool learn_numbering(wy_times *times, wy_time_column *column, const char *text, GError **error)
{
    uint32_t numbers = 0;
    int parts = column->heading.at[WY_INTERVAL_PART];
    column->has_sought_hours = true;
    if (!column->heading.names_end && !shows_first_hour(&numbers, text) &&
        !wy_table_preview(times->table, column->index, shows_first_hour, &numbers, error))
        return false;
    column->first_hour = column->heading.names_end |= (numbers & 1U << 24) != 0;
    column->parts_of_hour = 1;
    return parts == WY_NO_COLUMN || shows_twelfths(&column->parts_of_hour, wy_table_text(times->table, parts)) ||
           wy_table_preview(times->table, parts, shows_twelfths, &column->parts_of_hour, error);
}

/* Sets the start of the hour with that `number`, on the local `day`. Where the clocks change and the day has just as
 * many numbers as hours, they are taken in turn: some operators count on to 25, and some leave out 2 or 3. */
static bool find_hour(wy_times *times, wy_time_column *column, wy_tick day, int number, wy_moment *moment,
                      GError **error)
{
    const wy_zone *zone = moment->clock;
    wy_tick midnight = wy_zone_to_utc(zone, day), hours = (wy_zone_to_utc(zone, day + WY_DAY) - midnight) / WY_HOUR;
    if (hours != 24 && (day != column->changed_day || !column->day_hours)) {
        column->changed_day = day;
        column->day_hours = 1U << MIN(number, 31);
        if (!wy_table_preview(times->table, column->index, ends_day, &column->day_hours, error))
            return false;
    }
    wy_tick local = day + (number - column->first_hour) * WY_HOUR, utc = wy_zone_to_utc(zone, local);
    if (hours != 24 && __builtin_popcount(column->day_hours) == hours && number < 31 &&
        column->day_hours >> number & 1) {
        utc = midnight + __builtin_popcount(column->day_hours & ((1U << number) - 1)) * WY_HOUR;
    } else if (local < day || local >= day + WY_DAY) {
        return wy_fail_cell(error, times->table, column->index,
                            "is no hour of the day; number them from 0 to 23, or from 1 to 24 under \"Hour ending\", "
                            "and if the clocks go back on this day, set %s",
                            wy_setting(times->keys.lead, times->zone_key).text);
    } else {
        moment->repeat = wy_clock_repeat(zone, utc);
        moment->is_skipped = utc + wy_zone_offset(zone, utc) != local;
    }
    moment->utc_us = utc * WY_MICROSECONDS_PER_TICK;
    return true;
}

/* `moment` has the date, as if in UTC. */
static bool add_numbered_hour(wy_times *times, wy_time_column *column, const wy_zone *zone, wy_moment *moment,
                              GError **error)
{
    const char *text = wy_table_text(times->table, column->index);
    const int *at = column->heading.at;
    wy_tick day = wy_floor_div(wy_moment_utc(moment), WY_DAY) * WY_DAY;
    int number = hour_in(text), minute = 0, part = 1;
    *moment = (wy_moment){.clock = zone, .time_of_day_us = -1};
    if ((!column->has_sought_hours && !learn_numbering(times, column, text, error)) ||
        !find_hour(times, column, day, MAX(number, 0), moment, error) ||
        !read_whole(times, at[WY_MINUTE_PART], 0, 60, &minute, error) ||
        !read_whole(times, at[WY_INTERVAL_PART], 1, column->parts_of_hour, &part, error))
        return false;
    moment->is_end = column->first_hour;
    wy_tick length = WY_HOUR / column->parts_of_hour, within = (part - !moment->is_end) * length;
    if (minute || (at[WY_MINUTE_PART] != WY_NO_COLUMN && !moment->is_end))
        within = minute * WY_MINUTE;
    else
        moment->length = length;
    moment->utc_us += within * WY_MICROSECONDS_PER_TICK;
    return true;
}

/* A day has up to 25 hours. */
static bool shows_periods(void *parts, const char *cell)
{
    int64_t number = g_ascii_strtoll(cell, NULL, 10);
    *(int *)parts = MAX(*(int *)parts, number > 100 ? 12 : number > 50 ? 4 : 2);
    return number > 100;
}

/* Periods count from the local midnight, whatever the clocks do. `moment` has the date, as if in UTC. */
static bool add_numbered_period(wy_times *times, wy_time_column *column, const wy_zone *zone, wy_moment *moment,
                                GError **error)
{
    if (!column->parts_of_hour && !shows_periods(&column->parts_of_hour, wy_table_text(times->table, column->index)) &&
        !wy_table_preview(times->table, column->index, shows_periods, &column->parts_of_hour, error))
        return false;
    wy_tick day = wy_floor_div(wy_moment_utc(moment), WY_DAY) * WY_DAY, length = WY_HOUR / column->parts_of_hour;
    wy_tick midnight = wy_zone_to_utc(zone, day), periods = (wy_zone_to_utc(zone, day + WY_DAY) - midnight) / length;
    int number = 0;
    if (!read_whole(times, column->index, 1, 25 * column->parts_of_hour, &number, error))
        return false;
    *moment = (wy_moment){(midnight + (number - 1) * length) * WY_MICROSECONDS_PER_TICK, .clock = zone,
                          .time_of_day_us = -1, .length = length};
    return number <= periods || wy_fail_cell(error, times->table, column->index, "is past the day's end in %s; set %s",
                                             wy_zone_name(zone), wy_setting(times->keys.lead, times->zone_key).text);
}

bool wy_times_read_split(wy_times *times, wy_time_column *column, const wy_zone *zone, wy_moment *moment,
                         GError **error)
{
    const char *text = holds_date_part(column) ? "" : wy_table_text(times->table, column->index);
    int place = MAX(column->heading.at[WY_DATE_PART], column->heading.at[WY_YEAR_PART]);
    g_autofree char *date = date_text(times, column, error);
    if (!date)
        return false;
    if (column->is_hhmm) {
        int number = hhmm_in(text);
        if (number < 0)
            return wy_fail_cell(error, times->table, column->index, "is no time of day from 0000 to 2400; fix it");
        g_autofree char *whole = g_strdup_printf("%s %02d:%02d", date, number / 100, number % 100);
        return wy_times_read_text(times, column, place, whole, zone, moment, error);
    }
    if (is_numbered_hour(column, text))
        return wy_times_read_text(times, column, place, date, NULL, moment, error) &&
               add_numbered_hour(times, column, zone, moment, error);
    if (is_numbered_period(column, text))
        return wy_times_read_text(times, column, place, date, NULL, moment, error) &&
               add_numbered_period(times, column, zone, moment, error);
    g_autofree char *joined = g_strjoin(" ", date, text, NULL);
    return wy_times_read_text(times, column, place, joined, zone, moment, error);
}
