#include "readers/series/local.h"

/* A time with an offset of its own reads the same in any zone. */
static bool is_local(const char *text)
{
    g_autoptr(wy_zone) other = wy_zone_new("+01:00", NULL);
    int64_t utc_us = 0, other_us = 0;
    for (wy_date_order order = WY_DAY_FIRST; order <= WY_MONTH_FIRST; order++)
        if (wy_timestamp_parse(text, NULL, order, &utc_us, NULL) &&
            wy_timestamp_parse(text, other, order, &other_us, NULL))
            break;
    return utc_us != other_us;
}

wy_tick wy_local_repeat(const char *text, const wy_zone *zone, wy_tick utc)
{
    wy_tick offset = wy_zone_offset(zone, utc), back = offset - wy_zone_offset(zone, utc + 2 * WY_HOUR);
    return back > 0 && wy_zone_offset(zone, utc + back) < offset && is_local(text) ? back : 0;
}

wy_tick wy_local_end(const char *text, const wy_zone *zone, wy_tick utc, wy_tick length)
{
    wy_tick offset = wy_zone_offset(zone, utc);
    bool are_days = length % WY_DAY == 0 && (utc + offset) % WY_DAY == 0;
    wy_tick end = are_days ? wy_zone_to_utc(zone, utc + offset + length) : utc + length;
    return end == utc + length || is_local(text) ? end : utc + length;
}
