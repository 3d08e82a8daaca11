/* Tariffs in files of their own: the keys of `tariff` in a file named .yaml or .yml, and otherwise a URDB record. */
#pragma once

#include "sim/scenario/accounts/tariff_keys.h"

/* Reads either kind of file, for billing `period`. `contract`, unless NULL, replaces its key of that name. `notes`
 * receives the sources. The caller frees the tariff. */
wy_tariff *wy_tariff_load(const char *path, const wy_yaml *contract, const wy_period *period, wy_result *notes,
                          GError **error);

/* Before binding: if `tariff` names a YAML file, replaces that name with the file's keys. Keys beside it win. */
bool wy_tariff_expand(wy_yaml *scenario, wy_result *notes, GError **error);

/* Before --set changes a `key` such as tariff.energy.0.rate: copies that list from such a file into the scenario. */
bool wy_tariff_copy_list(wy_yaml *scenario, const char *key, GError **error);
