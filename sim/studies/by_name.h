/* Does a command from its name and a map of its options, for callers that have no command line. */
#pragma once

#include "sim/studies/workers.h"

/* `name` is run, sweep, uncertainty, size, calibrate or bill. `options` has the command's flags as keys, with `_` for
 * `-`, and is changed by being checked. Only a bill takes no scenario. */
wy_result *wy_study_by_name(const char *name, const wy_scenario *scenario, wy_yaml *options, const wy_workers *workers,
                            GError **error);
