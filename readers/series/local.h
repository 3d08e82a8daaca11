/* Times that a meter writes as its wall clock shows them. `text` is a timestamp that was read without fault. */
#pragma once

#include "readers/time/timestamp.h"

/* How much later the zone's clocks show `text` again, where `utc` is the first time; or 0. */
wy_tick wy_local_repeat(const char *text, const wy_zone *zone, wy_tick utc);

/* The end of an interval that starts at `text`, which is `utc`. Whole days from a local midnight are those of the
 * calendar, of which one a year may have 23 hours and one 25. */
wy_tick wy_local_end(const char *text, const wy_zone *zone, wy_tick utc, wy_tick length);
