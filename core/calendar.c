#include "core/calendar.h"

#include <string.h>

#include "core/stairs.h"

/* GDate counts 0001-01-01 as day 1. */
#define EPOCH_JULIAN_DAY 719163

struct wy_zone {
    const char *name; /* follows the spans, in the same block */
    size_t count;
    wy_stair spans[]; /* the offset from each moment of UTC on */
};

static GTimeZone *load_rules(const char *name)
{
    /* GLib also takes paths, the lower-case files that lie among the zones, and POSIX rules, in which "FOO5" is a zone
     * and "UTC+2" lies west of Greenwich. */
    if (!g_regex_match_simple("^([+-]\\d\\d:?\\d\\d|[A-Z][A-Za-z_-]*(/[A-Za-z0-9_+-]+)*)\\z", name, 0, 0))
        return NULL;
    /* Ireland's rule is written as negative daylight saving, which GLib turns into winters at +02:00 once the listed
     * transitions end (in 2037 at the latest). Its clocks have shown the same as Britain's since 1968. */
    bool is_irish = g_str_equal(name, "Europe/Dublin") || g_str_equal(name, "Eire");
    return g_time_zone_new_identifier(is_irish ? "Europe/London" : name);
}

/* GLib numbers a zone's intervals in order but does not tell where they end, and its look-ups are slow. Most end 52 or
 * 53 weeks after the like change of the `year_before`, so those seconds are tried first. */
static int64_t interval_end_s(GTimeZone *rules, int interval, int64_t inside_s, int64_t outside_s,
                              int64_t year_before_s)
{
    for (int64_t weeks = 52; weeks <= 53; weeks++) {
        int64_t guess_s = year_before_s + weeks * (WY_WEEK / WY_SECOND);
        if (guess_s > inside_s && guess_s < outside_s &&
            g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, guess_s) != interval &&
            g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, guess_s - 1) == interval)
            return guess_s;
    }
    while (outside_s - inside_s > 1) {
        int64_t middle_s = inside_s + (outside_s - inside_s) / 2;
        if (g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, middle_s) == interval)
            inside_s = middle_s;
        else
            outside_s = middle_s;
    }
    return outside_s;
}

wy_zone *wy_zone_new(const char *name, GError **error)
{
    const char *identifier = g_ascii_strcasecmp(name, "UTC") ? name : "UTC";
    g_autoptr(GTimeZone) rules = load_rules(identifier);
    if (!rules)
        return wy_fail(error,
                       "unknown time zone \"%s\"; use UTC, a name such as America/Denver, or an offset such as +02:00",
                       name);

    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(wy_stair));
    int64_t last_s = wy_days_since_epoch(WY_LAST_YEAR + 1, 1, 1) * 86400;
    for (int64_t at_s = wy_days_since_epoch(WY_FIRST_YEAR, 1, 1) * 86400; at_s < last_s;) {
        int interval = g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, at_s);
        wy_stair span = {at_s * WY_SECOND, g_time_zone_get_offset(rules, interval) * WY_SECOND};
        g_array_append_val(spans, span);
        wy_tick year_before = spans->len > 1 ? g_array_index(spans, wy_stair, spans->len - 2).from : 0;
        at_s = interval_end_s(rules, interval, at_s, last_s, year_before / WY_SECOND);
    }
    size_t span_bytes = spans->len * sizeof(wy_stair), name_bytes = strlen(identifier) + 1;
    wy_zone *zone = g_malloc(sizeof *zone + span_bytes + name_bytes);
    *zone = (wy_zone){memcpy(zone->spans + spans->len, identifier, name_bytes), spans->len};
    memcpy(zone->spans, spans->data, span_bytes);
    return zone;
}

void wy_zone_free(wy_zone *zone)
{
    g_free(zone);
}

const char *wy_zone_name(const wy_zone *zone)
{
    return zone ? zone->name : "UTC";
}

static const wy_stair *span_at(const wy_zone *zone, wy_tick utc)
{
    return &zone->spans[wy_stairs_find(&(wy_stairs){zone->count, (wy_stair *)zone->spans}, utc)];
}

wy_tick wy_zone_offset(const wy_zone *zone, wy_tick utc)
{
    return zone ? span_at(zone, utc)->amount : 0;
}

wy_tick wy_zone_standard_offset(const wy_zone *zone, wy_tick utc)
{
    if (!zone)
        return 0;
    const wy_stair *span = span_at(zone, utc - 183 * WY_DAY), *last = span_at(zone, utc + 183 * WY_DAY);
    wy_tick least = last->amount;
    for (; span < last; span++)
        least = MIN(least, span->amount);
    return least;
}

wy_tick wy_zone_to_utc(const wy_zone *zone, wy_tick local)
{
    if (!zone)
        return local;
    const wy_stair *span = span_at(zone, local - WY_DAY);
    const wy_stair *last = &zone->spans[zone->count - 1];
    wy_tick utc = local - span->amount;
    while (span < last && utc >= span[1].from) {
        span++;
        utc = MAX(local - span->amount, span->from);
    }
    return utc;
}

wy_civil wy_civil_at(const wy_zone *zone, wy_tick utc)
{
    wy_tick local = utc + wy_zone_offset(zone, utc);
    int64_t days = wy_floor_div(local, WY_DAY);
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(days + EPOCH_JULIAN_DAY));
    return (wy_civil){.year = g_date_get_year(&date),
                      .month = (int)g_date_get_month(&date),
                      .day = g_date_get_day(&date),
                      .weekday = (int)g_date_get_weekday(&date) - G_DATE_MONDAY,
                      .day_of_year = (int)g_date_get_day_of_year(&date),
                      .time_of_day = local - days * WY_DAY};
}

int64_t wy_days_since_epoch(int year, int month, int day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, 1, (GDateMonth)((month - 1) % 12 + 1), (GDateYear)(year + (month - 1) / 12));
    return (int64_t)g_date_get_julian(&date) - EPOCH_JULIAN_DAY + day - 1;
}

wy_label wy_time_text(wy_tick utc)
{
    wy_civil civil = wy_civil_at(NULL, utc);
    int seconds = (int)(civil.time_of_day / WY_SECOND), tenths = (int)(civil.time_of_day % WY_SECOND);
    char fraction[] = {tenths ? '.' : '\0', (char)('0' + tenths), '\0'};
    wy_label label;
    g_snprintf(label.text, sizeof label.text, "%04d-%02d-%02dT%02d:%02d:%02d%sZ", civil.year, civil.month, civil.day,
               seconds / 3600, seconds / 60 % 60, seconds % 60, fraction);
    return label;
}

wy_label wy_period_month(const wy_period *period, wy_tick tick)
{
    wy_civil civil = wy_civil_at(period->zone, period->start_utc + tick);
    wy_label label;
    g_snprintf(label.text, sizeof label.text, "%04d-%02d", civil.year, civil.month);
    return label;
}

wy_tick wy_period_next_month(const wy_period *period, wy_tick tick)
{
    wy_civil now = wy_civil_at(period->zone, period->start_utc + tick);
    return wy_zone_to_utc(period->zone, wy_days_since_epoch(now.year, now.month + 1, 1) * WY_DAY) - period->start_utc;
}
