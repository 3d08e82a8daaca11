/* Finds the keys of `jobs.log` that can do nothing with the log at hand. */
#pragma once

#include "sim/scenario/jobs/log_tally.h"

/* Mentions those that are redundant, and fails at one that is not. */
bool wy_log_check_idle_keys(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                            const wy_log_tally *counts, GError **error);
