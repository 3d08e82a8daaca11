/* Time zones as files name them: UTC+1, Europe/Berlin, CET/CEST, EPT, Pacific Time. */
#pragma once

#include "core/calendar.h"

/* Reads an abbreviation that stands for one offset, such as CEST, from the `length` letters at `text`. */
bool wy_zone_abbreviation(const char *text, size_t length, wy_tick *offset);

/* Returns the zone that a heading or a line above the header names, or NULL. The caller frees it. `*is_loose` is set
 * for a name such as EST or CET, which some use for the winter's offset and others for a clock that changes. */
wy_zone *wy_zone_within(const char *text, bool *is_loose);

/* The same for the zone of a single row, where CET and CEST are two fixed offsets. */
wy_zone *wy_zone_of_row(const char *text);

/* The zone that is always `offset` ahead of UTC, to the minute; NULL beyond 14 hours. */
wy_zone *wy_zone_at_offset(double offset_s);
