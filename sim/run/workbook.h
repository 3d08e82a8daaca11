/* A run as the six files of a workbook, which gives back its energies, peak and nameplate. */
#pragma once

#include "output/folder.h"
#include "sim/scenario/site.h"

/* Fails if a file of the user's is in the way. */
bool wy_workbook_expect(const wy_folder *folder, GError **error);

/* Stages the files. `result` is from a run of `site`. */
bool wy_workbook_export(const wy_site *site, const wy_result *result, wy_folder *folder, GError **error);
