/* Tariffs in files of their own. A name that ends with .yaml or .yml holds the YAML form, and any other a URDB record.
 */
#pragma once

#include "sim/scenario/accounts/tariff_keys.h"

/* For billing `period`. `notes` receives the sources. */
wy_tariff *wy_tariff_load(const char *path, const wy_period *period, wy_result *notes, GError **error);

/* If the `tariff` of an unbound scenario names a YAML file, puts that file's keys under those beside it. */
bool wy_tariff_expand(wy_yaml *scenario, wy_result *notes, GError **error);

/* Before setting a dotted `key` that lies within a list of such a file: copies the list into the scenario. */
bool wy_tariff_reach(wy_yaml *scenario, const char *key, GError **error);
