#include "readers/time/places.h"

#include <string.h>

#include "core/names.h"
#include "readers/time/spelling.h"
#include "readers/time/timestamp.h"

enum { MOST_COLUMNS = 16 };

/* The number that the cell starts with, if that is all but for ":00"; otherwise -1. */
static int number_in(const char *text, int least, int most)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    int number = digits && digits <= 2 ? (int)g_ascii_strtoll(text, NULL, 10) : -1;
    return number >= least && number <= most && !text[digits + strspn(text + digits, ":.0")] ? number : -1;
}

static void take_word(wy_row_place *place, const char *word, const char *heading)
{
    if (wy_weekday_named(word))
        place->weekday = wy_weekday_named(word) - 1;
    else if (wy_month_named(word))
        place->month = wy_month_named(word) - 1;
    else if (number_in(word, 1, 12) > 0 && wy_fits("^month", heading))
        place->month = number_in(word, 1, 12) - 1;
    else if (number_in(word, 0, 24) >= 0 &&
             (strchr(word, ':') || wy_fits("^(hour|hr)(.?(of.?day|ending|beginning))?$", heading)))
        place->hour = number_in(word, 0, 24);
}

wy_row_place wy_row_place_of(const wy_table *table, int value)
{
    wy_row_place place = {-1, -1, -1};
    const char *const *names = wy_table_names(table);
    for (int i = 0; i < MOST_COLUMNS && names[i]; i++) {
        const char *text = i == value || wy_fits("note|comment", names[i]) ? "" : wy_table_text(table, i);
        g_autofree char *first_day = g_strconcat(text, "-01", NULL); /* of a month such as 2024-07 */
        wy_moment moment;
        wy_date_order order = WY_DATES_UNSTATED;
        if (strchr(text, '-') && strspn(text, G_CSET_DIGITS) == 4 &&
            (wy_timestamp_read(text, NULL, &order, NULL, &moment, NULL) ||
             wy_timestamp_read(first_day, NULL, &order, NULL, &moment, NULL))) {
            wy_tick time_of_day = moment.time_of_day_us / WY_MICROSECONDS_PER_TICK;
            wy_civil date =
                wy_civil_at(NULL, wy_moment_utc(&moment) - time_of_day + WY_DAY / 2); /* whatever its offset */
            place = (wy_row_place){date.weekday, strchr(text, ':') ? (int)(time_of_day / WY_HOUR) : place.hour,
                                   date.month - 1};
            continue;
        }
        g_auto(GStrv) words = g_strsplit_set(text, " -", 3);
        for (int word = 0; word < 2 && words[word] && !(word && strchr(text, '-')); word++)
            take_word(&place, words[word], names[i]);
    }
    return place;
}
