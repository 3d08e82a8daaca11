/* A `signal`: the tariff's prices, the grid's emission factor, or a file. */
#pragma once

#include "readers/series/period.h"
#include "scheduler/control/signal.h"
#include "sim/scenario/site.h"

/* Binding it gives a wy_readings_keys. */
extern const wy_section wy_signal_section;

/* Reads the signal, once the site has its tariff and its emission factors. `name` is the key's dotted name. Prices are
 * for a kWh, emission factors in kg/MWh, and a file's values as it writes them. It lives as long as the site. */
const wy_signal *wy_site_read_signal(const wy_site *site, const wy_readings_keys *stated, const char *name,
                                     GError **error);
