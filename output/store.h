/* Writes a result's files to a folder, and reads a result back. */
#pragma once

#include "core/result.h"
#include "output/folder.h"

/* Stages summary.json, result.h5 and report.html, on up to `threads` threads. */
bool wy_result_store(const wy_result *result, wy_folder *folder, int threads, GError **error);
/* Stages those three, and commits the folder. */
bool wy_result_commit(const wy_result *result, wy_folder *folder, GError **error);
/* Stages report.html alone. */
bool wy_report_store(const wy_result *result, wy_folder *folder, GError **error);

/* Opens a folder for one more file, `name`, that is made from the stored result `source`. That is `out`, where an
 * earlier such file needs `force`; or if `out` is NULL, the result's own folder. Other files there are kept. */
wy_folder *wy_folder_for_derived(const char *source, const char *out, const char *name, bool force, GError **error);

/* Reads a result from its folder, or from its result.h5 under any name. */
wy_result *wy_result_load(const char *folder_or_h5, GError **error);
/* Adds the stored result `folder_or_h5`, with its checksum, to the sources of `result` as `name`. */
bool wy_result_cite_stored(wy_result *result, const char *name, const char *folder_or_h5, GError **error);
