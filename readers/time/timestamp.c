#include "readers/time/timestamp.h"

#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/time/spelling.h"

const char *const wy_date_order_names[] = {"day-first", "month-first", NULL};

/* Settles which of two numbers before the year is the day. */
static bool settle_order(const char *text, const wy_spelling *written, wy_date_order *order, const char *lead,
                         GError **error)
{
    int first = written->parts[0].value, second = written->parts[1].value;
    if (*order == WY_DATES_UNSTATED) {
        if (first <= 12 && second > 12)
            *order = WY_MONTH_FIRST;
        else if (written->parts[2].digits == 2)
            return wy_fail(error,
                           "\"%s\" could have the day, the month or the year first; set %s to day-first or "
                           "month-first, or write the year with four digits",
                           wy_excerpt_of(text).text, wy_setting(lead, "date_order").text);
        else if (first > 12 || written->is_dotted) /* no country that writes dates with dots puts the month first */
            *order = WY_DAY_FIRST;
        else if (first != second)
            return wy_fail(error,
                           "\"%s\" could have the day or the month first; set %s to day-first or month-first, or "
                           "write the year first",
                           wy_excerpt_of(text).text, wy_setting(lead, "date_order").text);
    }
    if (MIN(first, second) <= 12 && (*order == WY_DAY_FIRST ? second : first) > 12)
        return wy_fail(error, "\"%s\" is not %s, as %s or another date says; write every date one way",
                       wy_excerpt_of(text).text, wy_date_order_names[*order], wy_setting(lead, "date_order").text);
    return true;
}

static bool read_date(const char *text, const wy_spelling *written, wy_date_order *order, const char *lead,
                      int64_t *days, GError **error)
{
    const wy_date_part *parts = written->parts;
    wy_date_part year = parts[0], month = parts[1], day = parts[2];
    if (year.digits != 4) {
        year = parts[2];
        if (year.digits == 2) /* as POSIX reads it */
            year.value += year.value < 69 ? 2000 : 1900;
        else if (year.digits != 4)
            return wy_fail(error, "\"%s\" has no year of four digits; write it in full, as in 2018-01-31",
                           wy_excerpt_of(text).text);
        bool is_numeric = parts[0].digits && parts[1].digits;
        if (is_numeric && !settle_order(text, written, order, lead, error))
            return false;
        bool is_month_first = is_numeric ? *order == WY_MONTH_FIRST : !parts[0].digits;
        month = parts[is_month_first ? 0 : 1];
        day = parts[is_month_first ? 1 : 0];
    }
    if (year.value < WY_FIRST_YEAR || year.value > WY_LAST_YEAR)
        return wy_fail(error, "\"%s\" is out of range; use a year from %d to %d", wy_excerpt_of(text).text,
                       WY_FIRST_YEAR, WY_LAST_YEAR);
    if (!day.digits || day.value > 31 || month.value > 12 ||
        !g_date_valid_dmy((GDateDay)day.value, (GDateMonth)month.value, (GDateYear)year.value))
        return wy_fail(error, "\"%s\" is no day of the calendar; check its day and month", wy_excerpt_of(text).text);
    *days = wy_days_since_epoch(year.value, month.value, day.value);
    return true;
}

bool wy_timestamp_read(const char *text, const wy_zone *zone, wy_date_order *order, const char *lead, wy_moment *moment,
                       GError **error)
{
    wy_spelling written;
    if (!wy_spelling_read(text, &written))
        return wy_fail(error,
                       "\"%s\" is not a date or a date and time; write it like 2018-01-31, 2018-01-31 14:30:00 or "
                       "2018-01-31T14:30:00-07:00",
                       wy_excerpt_of(text).text);
    int64_t days;
    if (!read_date(text, &written, order, lead, &days, error))
        return false;

    wy_tick local = days * WY_DAY + written.time_us / WY_MICROSECONDS_PER_TICK;
    if (written.is_cst && wy_zone_offset(zone, local) == 8 * WY_HOUR)
        written.offset_s = 8 * 3600;
    wy_tick utc = written.has_offset ? local - written.offset_s * WY_SECOND : wy_zone_to_utc(zone, local);
    *moment = (wy_moment){utc * WY_MICROSECONDS_PER_TICK + written.time_us % WY_MICROSECONDS_PER_TICK,
                          written.has_offset ? NULL : zone, written.time_us};
    moment->is_skipped = moment->clock && utc + wy_zone_offset(zone, utc) != local;
    return true;
}

bool wy_timestamp_parse(const char *text, const wy_zone *zone, wy_date_order order, wy_tick *utc, GError **error)
{
    wy_moment moment = {0};
    bool is_read = wy_timestamp_read(text, zone, &order, NULL, &moment, error);
    *utc = wy_moment_utc(&moment);
    return is_read;
}

wy_tick wy_clock_repeat(const wy_zone *zone, wy_tick utc)
{
    wy_tick offset = wy_zone_offset(zone, utc), back = offset - wy_zone_offset(zone, utc + WY_DAY);
    return back > 0 && wy_zone_offset(zone, utc + back) < offset ? back : 0;
}
