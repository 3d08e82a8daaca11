#include "readers/time/spelling.h"

#include <string.h>

#include "readers/time/zone_names.h"

#define MICROSECONDS INT64_C(1000000)

static const char *const months[] = {"january", "february",  "march",   "april",    "may",      "june", "july",
                                     "august",  "september", "october", "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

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

static bool take_date_part(const char **at, wy_date_part *part)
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
static bool take_zone_name(const char **at, wy_spelling *written)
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

static bool take_offset(const char **at, wy_spelling *written)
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

/* ISO 8601's basic form has no colons, and its hour may stand alone. A date comes before `*at`. */
static bool take_time(const char **at, bool is_basic, wy_spelling *written)
{
    bool follows_t = (*at)[-1] == 'T';
    int clock[3] = {0}, count = 1, digits = take_digits(at, 2, &clock[0]);
    if (!digits)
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
    } else if (count == 1 && !(follows_t && digits == 2)) {
        return false;
    }
    written->time_us = (clock[0] * 3600 + clock[1] * 60 + clock[2]) * MICROSECONDS + fraction_us;
    /* Second 60 is a leap second, and 24:00 is the end of the day. */
    return clock[1] < 60 && clock[2] <= 60 && written->time_us <= 86400 * MICROSECONDS && take_offset(at, written);
}

static bool take_time_if_any(const char **at, bool is_basic, wy_spelling *written)
{
    if (take_char(at, 'T') || take_char(at, 't') || take_char(at, '_') || (is_basic && take_char(at, ':')))
        return take_time(at, is_basic, written);
    take_char(at, ',');
    take_spaces(at);
    if (g_ascii_isdigit(**at))
        return take_time(at, is_basic, written);
    written->has_offset = take_word(at, "Z") || take_word(at, "UTC");
    return true;
}

static bool take_timestamp(const char **at, wy_spelling *written)
{
    wy_date_part *parts = written->parts;
    const char *start = *at;
    int basic;
    if (take_digits(at, 9, &basic) == 8) {
        parts[0] = (wy_date_part){basic / 10000, 4};
        parts[1] = (wy_date_part){basic / 100 % 100, 2};
        parts[2] = (wy_date_part){basic % 100, 2};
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

bool wy_spelling_read(const char *text, wy_spelling *written)
{
    *written = (wy_spelling){0};
    take_spaces(&text);
    bool is_timestamp = take_timestamp(&text, written);
    take_spaces(&text);
    return is_timestamp && !*text;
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
