/* The real calendar, with leap days and time zones, from 1900 to 2199. */
#pragma once

#include "core/clock.h"

enum { WY_FIRST_YEAR = 1900, WY_LAST_YEAR = 2199 };

/* A time zone with its transitions cached. It never changes, so threads may share it.
 * Wherever a zone is asked for, NULL means UTC. */
typedef struct wy_zone wy_zone;

/* `name` is UTC, an IANA name (America/Denver) or a fixed offset (+05:30). On failure, the caller puts the file and
 * line in front of the message. */
wy_zone *wy_zone_new(const char *name, GError **error);
/* A zone is one block of memory, so g_free does the same. */
void wy_zone_free(wy_zone *zone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_zone, wy_zone_free)

/* The name that the zone was made from. */
const char *wy_zone_name(const wy_zone *zone);
/* Returns local time minus UTC at the moment `utc`. */
wy_tick wy_zone_offset(const wy_zone *zone, wy_tick utc);
/* The same without daylight saving: the smallest offset in the year around `utc`. */
wy_tick wy_zone_standard_offset(const wy_zone *zone, wy_tick utc);
/* The moment at which the zone's clocks show `local` (ticks since they showed 1970-01-01 00:00). A time that they skip
 * becomes the moment of the change, and one that they show twice is the first. */
wy_tick wy_zone_to_utc(const wy_zone *zone, wy_tick local);

/* What a wall clock and a calendar show. */
typedef struct {
    int year, month, day; /* months and days count from 1 */
    int weekday;          /* 0 is Monday */
    int day_of_year;      /* from 1 */
    wy_tick time_of_day;
} wy_civil;

/* Returns the local date and time in `zone` at the moment `utc`. */
wy_civil wy_civil_at(const wy_zone *zone, wy_tick utc);

/* Days from 1970-01-01 to a date. Month 13 is the next January. */
int64_t wy_days_since_epoch(int year, int month, int day);

/* ISO 8601 in UTC, with tenths only where there are some: 2018-01-01T00:00:00Z, 2018-01-01T00:00:07.3Z. */
wy_label wy_time_text(wy_tick utc);

/* The span that is simulated. */
typedef struct {
    wy_tick start_utc;
    wy_tick length;
    wy_tick warmup;      /* simulated before the start, and left out of every figure */
    const wy_zone *zone; /* borrowed */
} wy_period;

/* The local month at `tick`, which counts from the period's start, as 2018-07. */
wy_label wy_period_month(const wy_period *period, wy_tick tick);
/* The start of the first local month after `tick`. Both count from the period's start. */
wy_tick wy_period_next_month(const wy_period *period, wy_tick tick);

/* Where the local month that holds `tick` ends within the period; always after `tick`. */
static inline wy_tick wy_period_month_end(const wy_period *period, wy_tick tick)
{
    wy_tick next = wy_period_next_month(period, tick);
    return CLAMP(next, tick + 1, period->length);
}
