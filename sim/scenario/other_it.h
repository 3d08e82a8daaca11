/* The `other_it` of a scenario: switches, storage and management, which draw a steady power between their dates. */
#pragma once

#include "sim/scenario/site.h"

extern const wy_section wy_other_it_section;
extern const wy_term wy_other_it_terms[];

/* Sets the power and nameplate of the fleet's other equipment, and notes its table and energy. */
bool wy_site_read_other_it(wy_site *site, GError **error);
