#include "readers/time/timestamp.h"

#include <string.h>

#include "core/names.h"
#include "readers/excerpt.h"
#include "readers/time/zone_names.h"

#define MICROSECONDS INT64_C(1000000)

const char *const wy_date_order_names[] = {"day-first", "month-first", NULL};

static const char *const months[] = {"january", "february",  "march",   "april",    "may",      "june", "july",
                                     "august",  "september", "october", "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

/* One of the three parts of a date. */
typedef struct {
    int value;
    int digits; /* 0 for the name of a month */
} date_part;

/* A timestamp as it was written. */
typedef struct {
    date_part parts[3];
    bool is_dotted;
    int64_t time_us;
    bool has_offset;
    int offset_s;
    bool is_cst; /* which is China's as well as Chicago's */
} spelling;

/* Each take_ function moves `*at` past what it reads. */

static bool take_char(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

static void take_spaces(const char **at)
{
    /* Recent locale data puts a narrow no-break space before AM and PM. */
    while (**at == ' ' || **at == '\t' || (**at == '\xE2' && !strncmp(*at, "\u202F", 3)))
        *at += **at == '\xE2' ? 3 : 1;
}

static bool take_word(const char **at, const char *word)
{
    if (!g_ascii_isalpha(**at))
        return false;
    size_t length = strlen(word);
    bool found = !g_ascii_strncasecmp(*at, word, length) && !g_ascii_isalpha((*at)[length]);
    *at += found ? length : 0;
    return found;
}

/* Returns how many digits there were. */
static int take_digits(const char **at, int most, int *value)
{
    int digits = 0;
    for (*value = 0; digits < most && g_ascii_isdigit(**at); digits++)
        *value = *value * 10 + (*(*at)++ - '0');
    return digits;
}

/* Takes three or more letters of a name. Returns its number from 1, or 0. */
static int take_name(const char **at, const char *const *names)
{
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; length >= 3 && names[i]; i++)
        if (!g_ascii_strncasecmp(*at, names[i], length)) {
            *at += length;
            return i + 1;
        }
    return 0;
}

static void take_date_separator(const char **at)
{
    if (**at == '-' || **at == '/' || **at == '.' || **at == ',')
        (*at)++;
    take_spaces(at);
}

static bool take_date_part(const char **at, date_part *part)
{
    part->digits = take_digits(at, 4, &part->value);
    if (!part->digits)
        return (part->value = take_name(at, months)) > 0;
    if (g_ascii_islower(**at))
        (void)(take_word(at, "st") || take_word(at, "nd") || take_word(at, "rd") || take_word(at, "th"));
    return !g_ascii_isdigit(**at);
}

/* Digits beyond the microsecond are dropped. */
static int take_fraction_us(const char **at)
{
    if ((**at != '.' && **at != ',') || !g_ascii_isdigit((*at)[1]))
        return 0;
    (*at)++;
    int fraction;
    for (int digits = take_digits(at, 6, &fraction); digits < 6; digits++)
        fraction *= 10;
    while (g_ascii_isdigit(**at))
        (*at)++;
    return fraction;
}

/* CEST or (CEST); or ERCOT's DST, which marks the repeated hour and is left to the order of the rows. */
static bool take_zone_name(const char **at, spelling *written)
{
    if (!g_ascii_isupper((*at)[**at == '(']))
        return false;
    const char *name = *at + (**at == '(');
    size_t length = strspn(name, G_CSET_A_2_Z);
    wy_tick offset = 0;
    if (name > *at && name[length] != ')')
        return false;
    written->has_offset = wy_zone_abbreviation(name, length, &offset) || !strncmp(name, "UTC)", 4);
    if (!written->has_offset)
        return take_word(at, "DST");
    written->offset_s = (int)(offset / WY_SECOND);
    written->is_cst = !strncmp(name, "CST", 3);
    *at = name + length + (name > *at);
    return true;
}

static bool take_offset(const char **at, spelling *written)
{
    take_spaces(at);
    if (take_zone_name(at, written))
        return true;
    written->has_offset = take_word(at, "Z") || take_word(at, "UTC") || take_word(at, "GMT");
    if (**at != '+' && **at != '-')
        return true;
    int sign = *(*at)++ == '-' ? -1 : 1, hours, minutes;
    int hour_digits = take_digits(at, 2, &hours);
    bool has_colon = take_char(at, ':');
    int minute_digits = take_digits(at, 2, &minutes);
    written->has_offset = true;
    written->offset_s = sign * (hours * 3600 + minutes * 60);
    take_spaces(at);
    take_word(at, "UTC");
    return hour_digits && (minute_digits == 2 || (!minute_digits && !has_colon)) && hours <= 14 && minutes < 60;
}

/* ISO 8601's basic form has no colons. */
static bool take_time(const char **at, bool is_basic, spelling *written)
{
    int clock[3] = {0}, count = 1;
    if (!take_digits(at, 2, &clock[0]))
        return false;
    while (count < 3 && (take_char(at, ':') || (is_basic && g_ascii_isdigit(**at))))
        if (take_digits(at, 2, &clock[count++]) != 2)
            return false;
    int fraction_us = count == 3 ? take_fraction_us(at) : 0;

    take_spaces(at);
    bool is_pm = take_word(at, "PM") || take_word(at, "P.M.");
    if (is_pm || take_word(at, "AM") || take_word(at, "A.M.")) {
        if (clock[0] < 1 || clock[0] > 12)
            return false;
        clock[0] = clock[0] % 12 + (is_pm ? 12 : 0);
    } else if (count == 1) {
        return false;
    }
    written->time_us = (clock[0] * 3600 + clock[1] * 60 + clock[2]) * MICROSECONDS + fraction_us;
    /* Second 60 is a leap second, and 24:00 is the end of the day. */
    return clock[1] < 60 && clock[2] <= 60 && written->time_us <= 86400 * MICROSECONDS && take_offset(at, written);
}

static bool take_time_if_any(const char **at, bool is_basic, spelling *written)
{
    if (take_char(at, 'T') || take_char(at, 't') || take_char(at, '_'))
        return take_time(at, is_basic, written);
    take_char(at, ',');
    take_spaces(at);
    if (g_ascii_isdigit(**at))
        return take_time(at, is_basic, written);
    written->has_offset = take_word(at, "Z") || take_word(at, "UTC");
    return true;
}

static bool take_timestamp(const char **at, spelling *written)
{
    date_part *parts = written->parts;
    const char *start = *at;
    int basic;
    if (take_digits(at, 9, &basic) == 8) {
        parts[0] = (date_part){basic / 10000, 4};
        parts[1] = (date_part){basic / 100 % 100, 2};
        parts[2] = (date_part){basic % 100, 2};
        return take_time_if_any(at, true, written);
    }
    *at = start;
    if (take_name(at, weekdays))
        take_date_separator(at);
    for (int i = 0; i < 2; i++) {
        if (!take_date_part(at, &parts[i]))
            return false;
        written->is_dotted = **at == '.';
        take_date_separator(at);
    }
    /* date(1) puts the time before the year. */
    if (!parts[0].digits && strchr(*at, ':') == *at + 2) {
        bool has_time = take_time(at, false, written);
        take_spaces(at);
        return has_time && take_date_part(at, &parts[2]);
    }
    return take_date_part(at, &parts[2]) && take_time_if_any(at, false, written);
}

/* Settles which of two numbers before the year is the day. */
static bool settle_order(const char *text, const spelling *written, wy_date_order *order, const char *lead,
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

static bool read_date(const char *text, const spelling *written, wy_date_order *order, const char *lead, int64_t *days,
                      GError **error)
{
    const date_part *parts = written->parts;
    date_part year = parts[0], month = parts[1], day = parts[2];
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
    spelling written = {0};
    const char *at = text;
    take_spaces(&at);
    bool is_timestamp = take_timestamp(&at, &written);
    take_spaces(&at);
    if (!is_timestamp || *at)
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

int wy_month_named(const char *text)
{
    int month = take_name(&text, months);
    return *text && strcmp(text, ".") != 0 ? 0 : month;
}

int wy_weekday_named(const char *text)
{
    int day = take_name(&text, weekdays);
    return *text && strcmp(text, ".") != 0 ? 0 : day;
}

wy_tick wy_clock_repeat(const wy_zone *zone, wy_tick utc)
{
    wy_tick offset = wy_zone_offset(zone, utc), back = offset - wy_zone_offset(zone, utc + WY_DAY);
    return back > 0 && wy_zone_offset(zone, utc + back) < offset ? back : 0;
}
