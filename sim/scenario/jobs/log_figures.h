/* Accounts for every record of a log. */
#pragma once

#include "sim/scenario/jobs/log_tally.h"

extern const wy_term wy_log_terms[];

/* Sets `jobs.log.*` and `jobs.skipped` in `notes`. */
void wy_report_log(const wy_log_keys *stated, const wy_log_playback *playback, const wy_log_tally *counts,
                   wy_result *notes);
