/* Bills a stored run or a meter file under one tariff, or under several to compare them. */
#pragma once

#include "sim/studies/bill/load.h"

/* Reads the load at `path`, and adds to `result` its bill under each of `tariff_paths`: at least one, then NULL. */
bool wy_bill_load(const char *path, const wy_load_options *options, char **tariff_paths, wy_result *result,
                  GError **error);
