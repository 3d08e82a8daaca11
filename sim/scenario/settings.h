/* The top level of a scenario: its keys, and the order in which its sections are read. Each section's keys stand in the
 * file that turns them into typed structs. */
#pragma once

#include "sim/scenario/site.h"

/* Binds to a wy_settings. */
extern const wy_section wy_settings_section;

/* Fills in a site that has its settings, section by section. */
bool wy_site_read_sections(wy_site *site, GError **error);
