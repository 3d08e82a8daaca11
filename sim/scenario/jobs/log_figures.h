/* Accounts for every record of a log, and warns of what a planner should know about its jobs. */
#pragma once

#include "sim/scenario/jobs/log_choices.h"

extern const wy_term wy_log_terms[];

/* Goes through the records that the replay uses, preparing their choices, and writes the site's notes on the log. */
bool wy_site_survey_log(wy_site *site, const wy_log_playback *replay, wy_log_choices *choices, GError **error);
