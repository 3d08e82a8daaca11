/* Warns of what a planner should know about the jobs of a log. */
#pragma once

#include "sim/scenario/jobs/log_tally.h"

/* The warnings go to the site's notes. */
void wy_warn_of_log(const wy_site *site, const wy_log_keys *stated, const wy_log_playback *playback,
                    const wy_log_tally *counts);
