/* The keys `scheduler.power_budget_kw`, `.power_windows` and `.power_at`. */
#pragma once

#include "sim/scenario/site.h"

/* The fields that the rows of wy_budget_key_table fill. */
typedef struct {
    double power_budget_kw;
    wy_items power_windows;
    wy_power_at power_at;
} wy_budget_keys;

extern const wy_key wy_budget_key_table[];
extern const wy_term wy_window_terms[];

/* Sets the site's `budget` as it is stated, if there is one, and hands it to the scheduler. `scheduler` is the bound
 * section. The site has its tariff and its emission factors. */
bool wy_site_read_budget(wy_site *site, const wy_budget_keys *stated, const wy_yaml *scheduler, GError **error);
