#include "readers/table/xlsx/values.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "readers/time/timestamp.h"

enum { MINUTE_MS = 60000, DAY_MS = 86400000, DAYS_TO_1904 = 1462, LONGEST_FORMAT = 1024 };
/* Under a format without a year, a number of days below ten years is a time of day or a duration. */
enum { LONGEST_DURATION_DAYS = 3653, LAST_SERIAL_DATE = 2958465 };

static guint8 builtin_shows(guint64 id)
{
    if (id == 9 || id == 10)
        return WY_SHOWS_PERCENT;
    if (id == 22)
        return WY_SHOWS_DAY | WY_SHOWS_YEAR | WY_SHOWS_CLOCK;
    if (id == 46)
        return WY_SHOWS_ELAPSED;
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
        return WY_SHOWS_CLOCK;
    /* From 27 on they are those of East Asia and Thailand. */
    bool is_date = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return is_date ? WY_SHOWS_DAY | (id < 16 ? WY_SHOWS_YEAR : 0) : 0;
}

static guint8 letter_shows(char letter)
{
    switch (letter) {
    case '%':
        return WY_SHOWS_PERCENT;
    case 'd':
        return WY_SHOWS_DAY;
    case 'y':
        return WY_SHOWS_DAY | WY_SHOWS_YEAR;
    case 'h':
    case 's':
        return WY_SHOWS_CLOCK;
    default:
        return 0;
    }
}

/* The last character of the sign at `at`: a text in quotes, a colour or locale in brackets, or an escaped letter. */
static const char *end_of_sign(const char *at)
{
    const char *end = *at == '"' || *at == '[' ? strchr(at + 1, *at == '"' ? '"' : ']') : NULL;
    return end ? end : at + (strchr("\\_*", *at) && at[1]);
}

guint8 wy_xlsx_format_shows(const char *code, guint64 id)
{
    if (!code)
        return builtin_shows(id);
    if (strlen(code) > LONGEST_FORMAT)
        return 0;
    guint8 shows = 0;
    bool has_m = false, has_digits = false;
    for (const char *at = code; *at && *at != ';'; at = end_of_sign(at) + 1) {
        char letter = g_ascii_tolower(*at);
        if (letter == '[' && at[1] && at[1 + strspn(at + 1, "hHmMsS")] == ']')
            shows |= WY_SHOWS_ELAPSED;
        has_digits |= letter == '0' && !shows && !has_m; /* what follows them is a unit, even without quotes */
        has_m |= letter == 'm';
        shows |= letter_shows(letter);
    }
    if (has_digits)
        return shows & WY_SHOWS_PERCENT;
    return shows || !has_m ? shows : WY_SHOWS_DAY;
}

static void append_clock(GString *text, gint64 ms)
{
    char clock[40];
    g_snprintf(clock, sizeof clock, ms % 1000 ? "%02d:%02d:%02d.%03d" : "%02d:%02d:%02d", (int)(ms / MINUTE_MS / 60),
               (int)(ms / MINUTE_MS % 60), (int)(ms / 1000 % 60), (int)(ms % 1000));
    g_string_append(text, clock);
}

/* Dates that were filled down a column drift off the minute, unseen, by some milliseconds every hundred rows. */
static gint64 without_drift(gint64 ms, wy_xlsx_dates *dates)
{
    gint64 minute_ms = wy_floor_div(ms + MINUTE_MS / 2, MINUTE_MS) * MINUTE_MS,
           step_ms = dates->last_ms ? ms - dates->last_ms : 0;
    dates->last_ms = ms;
    gint64 off_step_ms = ABS(step_ms) % MINUTE_MS;
    bool is_in_minutes = ABS(step_ms) > MINUTE_MS / 2 && MIN(off_step_ms, MINUTE_MS - off_step_ms) <= 5;
    return is_in_minutes && ABS(ms - minute_ms) < 1000 ? minute_ms : ms;
}

static void append_date(GString *text, double days, guint8 shows, wy_xlsx_dates *dates)
{
    gint64 origin = (dates->is_from_1904 ? DAYS_TO_1904 : 0) - WY_SERIAL_DATE_1970;
    gint64 ms = without_drift(llround(days * DAY_MS) + origin * DAY_MS, dates), day = wy_floor_div(ms, DAY_MS);
    struct tm civil;
    char date[16];
    gmtime_r(&(time_t){day * (DAY_MS / 1000)}, &civil);
    g_string_append_len(text, date, (gssize)strftime(date, sizeof date, "%Y-%m-%d", &civil));
    if (ms > day * DAY_MS || shows & WY_SHOWS_CLOCK)
        append_clock(g_string_append_c(text, ' '), ms - day * DAY_MS);
}

void wy_xlsx_spell(GString *text, const char *number, guint8 shows, wy_xlsx_dates *dates)
{
    char *end = "", digits[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(number);
    /* Some programs write 1.1000000000000001 for 1.1, or 7.0 for 7, which as a label is another. */
    bool is_respelled = shows || length > 16 || (length > 2 && g_str_equal(number + length - 2, ".0"));
    double value = is_respelled ? g_ascii_strtod(number, &end) : NAN;
    if (!isfinite(value) || *end || !length) {
        g_string_append(text, number);
    } else if (shows == WY_SHOWS_PERCENT) {
        g_string_append_c(g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.15g", 100 * value)), '%');
    } else if (!shows || value < 0 || value > LAST_SERIAL_DATE) {
        g_ascii_formatd(digits, sizeof digits, "%.15g", value);
        g_string_append(text, g_ascii_strtod(digits, NULL) == value && !strchr(digits, 'e') ? digits : number);
    } else if (shows & WY_SHOWS_ELAPSED || value < (shows & WY_SHOWS_YEAR ? 1 : LONGEST_DURATION_DAYS)) {
        append_clock(text, llround(value * DAY_MS));
    } else {
        append_date(text, value, shows, dates);
    }
}
