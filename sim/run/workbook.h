/* Exports a run as the six files of a workbook, from which `wattyear workbook` gives the run's energies, peak and
 * nameplate again. */
#pragma once

#include "output/folder.h"
#include "sim/scenario/site.h"

/* Before the run: fails if the folder has a file of the user's by one of those names. */
bool wy_workbook_expect(const wy_folder *folder, GError **error);

/* Writes the files, which appear when the folder is committed. `result` is from a finished run of `site`. */
bool wy_workbook_export(const wy_site *site, const wy_result *result, wy_folder *folder, GError **error);
