/* The `period` of a scenario, with `step` and `resolution`, and the dates in its other sections. */
#pragma once

#include "sim/scenario/site.h"

/* A year at 1 s, or 46 days at 0.1 s. */
enum { WY_MOST_STORED_STEPS = 40000000 };

extern const wy_section wy_period_section;
extern const wy_term wy_period_terms[];

/* Sets the figures of those terms. */
void wy_report_period(const wy_period *period, wy_result *result);

/* Sets the site's zone and period. Under `period: log` it reads the log. */
bool wy_site_read_period(wy_site *site, GError **error);

/* Reads the date or time at `key` of a bound section, which is local, as ticks from the period's start. */
bool wy_site_read_time(const wy_site *site, const wy_yaml *section, const char *key, wy_tick *tick, GError **error);

/* The same for the keys `start` and `end`, which must be in order. One that is unset leaves its value alone. */
bool wy_site_read_span(const wy_site *site, const wy_yaml *section, wy_tick *from, wy_tick *to, GError **error);

/* The zone that the key `timezone` of a bound section names, or else the period's. The caller frees it. */
wy_zone *wy_site_read_zone(const wy_site *site, const wy_yaml *section, GError **error);
