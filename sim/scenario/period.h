/* The `period` of a scenario, with `step` and `resolution`. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_period_section;
extern const wy_term wy_period_terms[];

/* Sets the figures `period.*`. */
void wy_report_period(const wy_period *period, wy_result *result);

/* Sets the site's zone and period. Under `period: log` it reads the log. */
bool wy_site_read_period(wy_site *site, GError **error);

/* Gives `key` of the bound section `period` that text, unless it is stated: a default that the table cannot have. */
void wy_period_default(wy_yaml *period, const char *key, const char *text);
