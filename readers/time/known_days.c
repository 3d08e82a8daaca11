#include "readers/time/known_days.h"

#include <string.h>

#define SHAPE "0000-00-00T00:00:00"
enum { FRACTION_DIGITS = 6 };

/* nvidia-smi writes slashes in the date, and WattAMeter an underscore after it. */
static bool starts_plainly(const char *text)
{
    if (strnlen(text, strlen(SHAPE)) != strlen(SHAPE))
        return false;
    bool fits = (text[4] == '-' || text[4] == '/') && (text[10] == 'T' || text[10] == ' ' || text[10] == '_');
#pragma GCC unroll 19
    for (size_t i = 0; i < sizeof SHAPE - 1; i++)
        fits &= SHAPE[i] == '0'   ? text[i] >= '0' && text[i] <= '9'
                : SHAPE[i] == '-' ? text[i] == text[4]
                                  : SHAPE[i] == 'T' || text[i] == ':';
    return fits;
}

/* The microseconds of what follows the seconds, or -1 if that is more than their fraction. */
static int fraction_us(const char *at)
{
    if (*at != '.' || !g_ascii_isdigit(at[1]))
        return *at ? -1 : 0;
    int total = 0;
    at++;
    for (int digit = 0; digit < FRACTION_DIGITS; digit++)
        total = total * 10 + (g_ascii_isdigit(*at) ? *at++ - '0' : 0);
    return *at ? -1 : total;
}

static int two_digits(const char *at)
{
    return (at[0] - '0') * 10 + (at[1] - '0');
}

static wy_known_day learn_day(const char *text, int date, const wy_zone *zone)
{
    char day[sizeof "0000-00-00"];
    g_strlcpy(day, text, sizeof day);
    wy_tick midnight;
    if (!wy_timestamp_parse(day, NULL, WY_DATES_UNSTATED, &midnight, NULL))
        return (wy_known_day){zone, date};
    wy_tick start = wy_zone_to_utc(zone, midnight);
    return (wy_known_day){zone, date, wy_zone_to_utc(zone, midnight + WY_DAY) - start == WY_DAY,
                          start * WY_MICROSECONDS_PER_TICK};
}

bool wy_known_days_read(wy_known_days *known, const char *text, const wy_zone *zone, wy_moment *moment)
{
    int extra_us = starts_plainly(text) ? fraction_us(text + strlen(SHAPE)) : -1;
    if (extra_us < 0)
        return false;
    int year = two_digits(text) * 100 + two_digits(text + 2), month = two_digits(text + 5), day = two_digits(text + 8);
    int hour = two_digits(text + 11), minute = two_digits(text + 14), second = two_digits(text + 17);
    int date = year * 10000 + month * 100 + day;
    wy_known_day *found = &known->days[((year * 12 + month) * 31 + day) % WY_KNOWN_DAYS];
    if (found->date != date || found->zone != zone)
        *found = learn_day(text, date, zone);
    if (!found->is_ordinary || hour > 23 || minute > 59 || second > 59)
        return false;
    int64_t time_us = (int64_t)(hour * 3600 + minute * 60 + second) * G_USEC_PER_SEC + extra_us;
    *moment = (wy_moment){found->start_utc_us + time_us, zone, time_us};
    return true;
}
