#include "readers/time/known_days.h"

#include <string.h>

static bool is_plain(const char *text)
{
    static const char shape[] = "0000-00-00T00:00:00";
    if (strlen(text) != strlen(shape))
        return false;
    bool fits = true;
#pragma GCC unroll 19
    for (size_t i = 0; i < sizeof shape - 1; i++)
        fits &= shape[i] == '0' ? text[i] >= '0' && text[i] <= '9'
                                : text[i] == shape[i] || (shape[i] == 'T' && text[i] == ' ');
    return fits;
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
    if (!is_plain(text))
        return false;
    int year = two_digits(text) * 100 + two_digits(text + 2), month = two_digits(text + 5), day = two_digits(text + 8);
    int hour = two_digits(text + 11), minute = two_digits(text + 14), second = two_digits(text + 17);
    int date = year * 10000 + month * 100 + day;
    wy_known_day *found = &known->days[((year * 12 + month) * 31 + day) % WY_KNOWN_DAYS];
    if (found->date != date || found->zone != zone)
        *found = learn_day(text, date, zone);
    if (!found->is_ordinary || hour > 23 || minute > 59 || second > 59)
        return false;
    int64_t time_us = (int64_t)(hour * 3600 + minute * 60 + second) * G_USEC_PER_SEC;
    *moment = (wy_moment){found->start_utc_us + time_us, zone, time_us};
    return true;
}
