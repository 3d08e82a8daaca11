/* A file of hourly prices or intensities, as `tariff.prices` and `emissions.series` name it. */
#pragma once

#include "core/keys/keys.h"
#include "readers/series/readings.h"

typedef struct wy_rate_keys wy_rate_keys;
extern const wy_section wy_rate_section;

/* Reads the file, and lays it on the period without a gap. `name` is the section's dotted name. `notes` receives the
 * file as a source, and a warning for whatever was filled or borrowed. */
wy_readings *wy_rates_read(const wy_rate_keys *stated, const char *name, const wy_quantity *quantity,
                           const wy_period *period, wy_result *notes, GError **error);
