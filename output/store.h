/* Results in folders. */
#pragma once

#include "core/result.h"
#include "output/folder.h"

/* Stages summary.json, result.h5 and report.html. */
bool wy_result_store(const wy_result *result, wy_folder *folder, GError **error);
/* Stages report.html alone. */
bool wy_report_store(const wy_result *result, wy_folder *folder, GError **error);

/* Opens the folder for the file `name`, which is made from the stored result `source`: `out`, where it replaces an
 * earlier one only with `force`, or else the result's own. Other files there are kept. */
wy_folder *wy_folder_for_derived(const char *source, const char *out, const char *name, bool force, GError **error);

/* Reads a result from its folder, or from its result.h5 under any name. */
wy_result *wy_result_load(const char *folder_or_h5, GError **error);
/* Lists a result that was loaded so among the inputs of `result`, as `name`. */
bool wy_result_cite_stored(wy_result *result, const char *name, const char *folder_or_h5, GError **error);
