/* Accounts for every record of a log, and warns of what a planner should know about its jobs. */
#pragma once

#include "sim/scenario/jobs/log_choices.h"

extern const wy_term wy_log_terms[];

/* Prepares the choices of every record that the playback uses, and sets `*used` to their number. `notes` receives
 * `jobs.log.*`, `jobs.skipped` and the warnings. */
bool wy_report_log(const wy_log_keys *stated, const wy_log_playback *playback, wy_log_choices *choices, int64_t *used,
                   wy_result *notes, GError **error);
