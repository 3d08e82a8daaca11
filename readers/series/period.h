/* A timed series that a section names, such as hourly prices, laid on the period. */
#pragma once

#include "readers/series/readings.h"

/* The struct of wy_readings_section. */
typedef struct wy_readings_keys {
    const wy_yaml *node;
    wy_file_keys source;
} wy_readings_keys;

extern const wy_section wy_readings_section;

/* Reads the file, and lays it on the period without a gap. `name` is the section's dotted name. `notes` receives the
 * file as a source, and a warning for whatever was filled or borrowed. */
wy_readings *wy_readings_over(const wy_readings_keys *stated, const char *name, const wy_quantity *quantity,
                              const wy_period *period, wy_result *notes, GError **error);

/* The same for `readings` that have been read from that file already. */
bool wy_readings_cover(const wy_readings_keys *stated, const char *name, wy_readings *readings, const wy_period *period,
                       wy_result *notes, GError **error);
