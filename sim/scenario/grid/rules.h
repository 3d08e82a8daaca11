/* The `rules` of a scenario's `grid`: the user's own, and the built-in ones of data/rules/. */
#pragma once

#include "sim/scenario/site.h"

/* For the rows of a key table that give a limit, and the span in which it holds. */
#define WY_LIMIT_RANGE .min = 0.001, .max = 1e9
#define WY_SPAN_RANGE .min = 2, .max = 6 * WY_HOUR

extern const wy_section wy_rule_section;

/* Gives the site's `grid` the rules of a bound map. */
bool wy_site_read_rules(wy_site *site, wy_items stated, GError **error);
