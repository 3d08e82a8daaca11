/* The `scheduler` of a scenario: its policy and its power budget. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_scheduler_section;

/* Sets the site's `scheduler`. Reading the jobs then adds their limit factors, and may replace the policy. */
bool wy_site_read_scheduler(wy_site *site, GError **error);

/* Sets the steps that keep the budget, and the levels of their cap, once the fleet has its pool traces. */
bool wy_site_read_power_steps(wy_site *site, GError **error);
