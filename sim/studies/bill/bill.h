/* Bills a stored run or a meter file under one tariff, or under several to compare them. */
#pragma once

#include "sim/studies/bill/load.h"

/* Reads the load at `path`, and returns its bill under each of `tariff_paths`, which NULL ends. It fails if that list
 * is NULL. `command` is for the provenance. */
wy_result *wy_bill_load(const char *path, const wy_load_options *options, char **tariff_paths, const char *command,
                        GError **error);
