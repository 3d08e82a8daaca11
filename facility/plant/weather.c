/* Lays weather on the period's calendar. */
#include "facility/plant/weather.h"

#include <math.h>

#include "core/stairs.h"
#include "facility/plant/psychrometrics.h"
#include "facility/plant/weather_parts.h"

/* A typical year is indexed as a leap year is. */
enum { YEAR_HOURS = 366 * 24, LEAP_DAY = 31 + 28 };
#define LONGEST_GAP WY_DAY

static wy_weather *new_weather(void)
{
    wy_weather *weather = g_new0(wy_weather, 1);
    weather->air = g_array_new(FALSE, FALSE, sizeof(wy_air));
    return weather;
}

void wy_weather_free(wy_weather *weather)
{
    if (!weather)
        return;
    g_array_unref(weather->air);
    g_free(weather->station);
    g_free(weather->sha256);
    g_free(weather->warning);
    g_free(weather);
}

static void append(wy_weather *weather, wy_tick from, wy_air air)
{
    air.from = MAX(from, 0);
    g_array_append_val(weather->air, air);
}

const wy_air *wy_weather_at(const wy_weather *weather, wy_tick tick)
{
    const wy_air *low = &g_array_index(weather->air, wy_air, 0), *high = low + weather->air->len - 1;
    while (high - low > 1) {
        const wy_air *middle = low + (high - low) / 2;
        *(middle->from <= tick ? &low : &high) = middle;
    }
    return low;
}

/* The start of the hour of standard time in which the period begins. */
static wy_tick first_hour(const wy_period *period, wy_tick offset)
{
    wy_tick local = period->start_utc + offset;
    return wy_floor_div(local, WY_HOUR) * WY_HOUR - local;
}

wy_weather *wy_weather_of_climate(const wy_climate *climate, const wy_period *period)
{
    wy_weather *weather = new_weather();
    weather->format = "climate";
    weather->offset = wy_zone_standard_offset(period->zone, period->start_utc);
    double pressure_pa = wy_standard_pressure_pa(climate->elevation_m);
    for (wy_tick at = first_hour(period, weather->offset); at < period->length; at += WY_HOUR) {
        wy_civil civil = wy_civil_at(NULL, period->start_utc + weather->offset + at);
        double year_turns = (civil.day_of_year - climate->warmest_day) / 365;
        double day_turns = (wy_hours(civil.time_of_day) - climate->warmest_hour) / 24;
        double day_c = climate->mean_c + climate->yearly_swing_k * cos(2 * G_PI * year_turns);
        double dry_c = day_c + climate->daily_swing_k * cos(2 * G_PI * day_turns);
        double vapour_pa = wy_saturation_pa(day_c - climate->dew_point_below_k);
        append(weather, at, (wy_air){0, dry_c, wy_wet_bulb_c(dry_c, vapour_pa, pressure_pa)});
    }
    append(weather, WY_NEVER, (wy_air){0});
    return weather;
}

static int hour_of_year(wy_tick local)
{
    wy_civil civil = wy_civil_at(NULL, local);
    int64_t day = wy_days_since_epoch(2000, civil.month, civil.day) - wy_days_since_epoch(2000, 1, 1);
    return (int)(day * 24 + civil.time_of_day / WY_HOUR);
}

/* Gives each hour of the year its first row. False if some hour has rows from several years. */
static bool index_year(const GArray *rows, wy_tick offset, const wy_air **hours)
{
    for (guint i = 0; i < rows->len; i++) {
        const wy_air *row = &g_array_index(rows, wy_air, i), **place = &hours[hour_of_year(row->from + offset)];
        if (*place && llabs(row->from - (*place)->from) >= WY_HOUR)
            return false;
        *place = *place ? *place : row;
    }
    for (int hour = LEAP_DAY * 24; hour < (LEAP_DAY + 1) * 24; hour++)
        hours[hour] = hours[hour] ? hours[hour] : hours[hour - 24];
    return true;
}

static bool lay_typical(wy_weather *weather, const wy_air *const *hours, const wy_period *period, GError **error)
{
    for (wy_tick at = first_hour(period, weather->offset); at < period->length; at += WY_HOUR) {
        int hour = hour_of_year(period->start_utc + weather->offset + at);
        const wy_air *row = NULL;
        for (int back = 0; !row && back < LONGEST_GAP / WY_HOUR; back++)
            row = hours[(hour - back + YEAR_HOURS) % YEAR_HOURS];
        if (!row)
            return wy_fail(error,
                           "no row stands for %s or the day before it; the file may be cut short, so give one that "
                           "covers the period",
                           wy_time_text(period->start_utc + at).text);
        weather->filled_hours += !hours[hour];
        append(weather, at, *row);
    }
    return true;
}

static bool lay_dated(wy_weather *weather, const GArray *rows, const wy_period *period, GError **error)
{
    const wy_air *first = &g_array_index(rows, wy_air, 0), *last = first + rows->len - 1;
    wy_tick step = LONGEST_GAP, start = period->start_utc, end = start + period->length;
    for (const wy_air *row = first; row < last; row++)
        step = MIN(step, row[1].from - row->from);
    step = MAX(step, WY_HOUR);
    if (first->from > start || last->from + step < end)
        return wy_fail(error,
                       "the rows run from %s to %s and do not cover the period; change the period, or for a table of "
                       "one year set typical: true to use it for any year",
                       wy_time_text(first->from).text, wy_time_text(last->from).text);

    for (const wy_air *row = first; row <= last && row->from < end; row++) {
        wy_tick until = row < last ? MIN(row[1].from, end) : end;
        if (until <= start)
            continue;
        if (until - row->from > LONGEST_GAP)
            return wy_fail(error, "no row follows that of %s within a day; fill the gap, or change the period",
                           wy_time_text(row->from).text);
        weather->filled_hours += wy_hours(MAX(until - MAX(row->from + step, start), 0));
        append(weather, row->from - start, *row);
    }
    return true;
}

/* Many records of real years leave out 29 February. The day before stands in, as it does in a typical year. */
static void fill_leap_days(wy_weather *weather, GArray *rows, const wy_period *period)
{
    wy_tick start = period->start_utc, end = start + period->length;
    for (guint i = 1, count = rows->len; i < count; i++) {
        wy_tick last = g_array_index(rows, wy_air, i - 1).from, next = g_array_index(rows, wy_air, i).from;
        if (next - last <= WY_DAY || hour_of_year(last + WY_DAY / 2 + weather->offset) / 24 != LEAP_DAY)
            continue;
        for (guint j = i; j-- > 0 && g_array_index(rows, wy_air, j).from > last - WY_DAY;) {
            wy_air copy = g_array_index(rows, wy_air, j);
            copy.from += WY_DAY;
            g_array_append_val(rows, copy);
        }
        weather->filled_hours += wy_hours(CLAMP(next, start, end) - CLAMP(next - WY_DAY, start, end));
    }
    g_array_sort(rows, wy_by_leading_time);
}

static bool lay(wy_weather *weather, GArray *rows, bool is_typical, const wy_period *period, GError **error)
{
    g_array_sort(rows, wy_by_leading_time);
    for (guint i = 1; i < rows->len; i++)
        if (g_array_index(rows, wy_air, i).from == g_array_index(rows, wy_air, i - 1).from)
            return wy_fail(error,
                           "two rows start at %s; keep one for each time (in EPW, each hour), and for a clock without "
                           "daylight saving set timezone to its offset",
                           wy_time_text(g_array_index(rows, wy_air, i).from).text);

    g_autofree const wy_air **hours = g_new0(const wy_air *, YEAR_HOURS);
    if ((is_typical || weather->is_typical) && index_year(rows, weather->offset, hours))
        return lay_typical(weather, hours, period, error);
    if (is_typical)
        return wy_fail(error, "the rows cover more than a year; keep one year, or remove typical");
    fill_leap_days(weather, rows, period);
    return lay_dated(weather, rows, period, error);
}

wy_weather *wy_weather_read(const wy_weather_file *file, const wy_period *period, GError **error)
{
    g_autoptr(wy_weather) weather = new_weather();
    weather->offset = wy_zone_standard_offset(wy_file_zone(&file->source), period->start_utc);
    g_autoptr(GArray) rows = wy_weather_rows(file, weather, error);
    if (!rows)
        return NULL;
    if (!lay(weather, rows, file->is_typical, period, error))
        return wy_fail_within(error, "%s: ", file->source.file);
    append(weather, WY_NEVER, (wy_air){0});
    return g_steal_pointer(&weather);
}
