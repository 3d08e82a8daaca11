/* The text of a row's time: a timestamp, or a range such as "01.01.2022 00:00 - 01.01.2022 01:00". */
#include <string.h>

#include "readers/excerpt.h"
#include "readers/time/state.h"

/* Returns a copy of the first half of a range, and sets `*end` to the second. NULL if `text` is no range. */
static char *split_range(const char *text, const char **end)
{
    static const char *const joints[] = {" - ", " \u2013 ", " to ", "\u00A0to ", "\u2013"};
    for (size_t i = 0; i < G_N_ELEMENTS(joints); i++) {
        const char *joint = strstr(text, joints[i]);
        if (joint && strchr(joint, ':') && strchr(text, ':') > joint) /* a date, a dash and its time */
            return NULL;
        if (joint) {
            *end = joint + strlen(joints[i]);
            return g_strndup(text, (size_t)(joint - text));
        }
    }
    const char *colon = strchr(text, ':'), *joint = colon ? strchr(colon, '/') : NULL; /* as ISO 8601 has it */
    *end = joint ? joint + 1 : NULL;
    return joint ? g_strndup(text, (size_t)(joint - text)) : NULL;
}

static bool shows_order(void *order, const char *cell)
{
    const char *end;
    g_autofree char *start = split_range(cell, &end);
    wy_date_order shown = WY_DATES_UNSTATED;
    if (wy_timestamp_read(start ? start : cell, NULL, &shown, NULL, &(wy_moment){0}, NULL))
        *(wy_date_order *)order = shown;
    return *(wy_date_order *)order != WY_DATES_UNSTATED;
}

static bool read_timestamp(wy_times *times, const wy_time_column *column, int date, const char *text,
                           const wy_zone *zone, wy_moment *moment, GError **error)
{
    wy_date_order *order = &times->keys.date_order;
    if (wy_timestamp_read(text, zone, order, NULL, moment, NULL))
        return true;
    if (*order == WY_DATES_UNSTATED && !times->has_sought_order &&
        wy_timestamp_parse(text, zone, WY_DAY_FIRST, &(wy_tick){0}, NULL)) {
        times->has_sought_order = true;
        if (!wy_table_preview(times->table, date, shows_order, order, error))
            return false;
        *order = *order == WY_DATES_UNSTATED ? column->heading.usual_order : *order;
    }
    if (wy_timestamp_read(text, zone, order, times->keys.lead, moment, error))
        return true;
    const char *heading = date >= 0 && date < times->width ? wy_table_names(times->table)[date] : "";
    g_prefix_error(error, "in column \"%s\", ", wy_excerpt_of(heading).text);
    return wy_fail_in_row(error, times->table);
}

/* 0 where the clocks leave it in doubt, and -1 if `text` is no end. */
static wy_tick length_to(const wy_times *times, const char *text, const wy_zone *zone, const wy_moment *start)
{
    wy_date_order order = times->keys.date_order == WY_DATES_UNSTATED ? WY_DAY_FIRST : times->keys.date_order;
    g_autofree char *dated = g_strconcat("2000-01-01 ", text, NULL);
    wy_moment end;
    wy_tick length;
    if (wy_timestamp_read(text, zone, &order, NULL, &end, NULL))
        length = wy_moment_utc(&end) - wy_moment_utc(start);
    else if (wy_timestamp_read(dated, NULL, &order, NULL, &end, NULL))
        length = ((end.time_of_day_us - start->time_of_day_us) / WY_MICROSECONDS_PER_TICK + WY_DAY - 1) % WY_DAY + 1;
    else
        return -1;
    wy_tick whole = wy_steps(length, 5 * WY_MINUTE) * 5 * WY_MINUTE; /* for an end such as 00:14 or 00:14:59 */
    length = whole - length == WY_MINUTE || whole - length == WY_SECOND ? whole : length;
    return start->repeat || start->is_skipped ? 0 : MAX(length, 0);
}

/* "00:00-01:00" could also be a time with its offset, so it is a range only in a column of times of day. */
static char *space_out(const wy_times *times, const wy_time_column *column, int date, const char *text)
{
    const char *cell = date == column->index ? "" : wy_table_text(times->table, column->index),
               *dash = strchr(cell, '-');
    if (!dash || dash[1] == ' ' || dash - cell > 5 || !strchr(dash, ':'))
        return NULL;
    return g_strdup_printf("%.*s - %s", (int)(strlen(text) - strlen(dash)), text, dash + 1);
}

bool wy_times_read_text(wy_times *times, wy_time_column *column, int date, const char *text, const wy_zone *zone,
                        wy_moment *moment, GError **error)
{
    const char *end = NULL;
    g_autofree char *spaced = space_out(times, column, date, text);
    bool is_plain = !spaced && wy_timestamp_read(text, zone, &times->keys.date_order, NULL, moment, NULL);
    g_autofree char *start = is_plain ? NULL : split_range(spaced ? spaced : text, &end);
    if (!is_plain && !read_timestamp(times, column, date, start ? start : text, zone, moment, error))
        return false;
    moment->repeat = wy_clock_repeat(moment->clock, wy_moment_utc(moment));
    column->has_range |= start != NULL;
    return !start || (moment->length = length_to(times, end, zone, moment)) >= 0 ||
           wy_fail_cell(error, times->table, column->index,
                        "does not end with a time; write both ends of a range alike");
}
