/* The `facility.weather` of a scenario. */
#pragma once

#include "facility/plant/weather.h"
#include "sim/scenario/site.h"

struct wy_weather_keys;
extern const wy_section wy_weather_section;
extern const wy_term wy_weather_terms[];

/* Notes its source and its faults in the site. Without `stated`, it is the built-in climate. Unless it
 * `needs_moisture`, a table may have the dry bulb alone. */
wy_weather *wy_site_read_weather(wy_site *site, const struct wy_weather_keys *stated, bool needs_moisture,
                                 GError **error);
