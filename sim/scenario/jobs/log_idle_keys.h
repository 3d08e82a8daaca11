/* Finds the keys of `jobs.log` that can do nothing with the log at hand, as such a key usually shows a misreading. */
#pragma once

#include "sim/scenario/jobs/log_tally.h"

/* Fails at the first such key. One that shows no misreading only draws a warning. */
bool wy_log_refuse_idle_keys(const wy_site *site, const wy_log_keys *stated, const wy_job_log *log,
                             const wy_log_tally *counts, GError **error);
