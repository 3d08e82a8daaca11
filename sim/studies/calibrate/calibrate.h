/* Fits a site's watts to its meter, and judges them on readings that the fit did not see. */
#pragma once

#include "output/folder.h"
#include "readers/file_keys.h"
#include "sim/run/run.h"

#define WY_CALIBRATED_FILE "calibrated.yaml"

/* The options of a calibration, and their struct. */
extern const wy_section wy_calibrate_section;
typedef struct wy_calibrate_keys wy_calibrate_keys;

/* The result's scenario is the calibrated one. `command` is for the provenance. */
wy_result *wy_calibrate(const wy_scenario *scenario, const wy_calibrate_keys *asked, const char *command,
                        const wy_run_options *options, GError **error);

/* If `result` is a calibration's, stages its scenario as WY_CALIBRATED_FILE. */
bool wy_calibrated_store(const wy_result *result, wy_folder *folder, GError **error);
