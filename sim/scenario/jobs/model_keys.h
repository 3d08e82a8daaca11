/* The `model` of a listed job: its run time from the size of what it trains. */
#pragma once

#include "sim/scenario/site.h"

struct wy_model_keys;
extern const wy_section wy_model_section;

/* Sets the run time of a job that has its size and its pool. One that may use any pool is tied to the first that ever
 * has room for it, because the time depends on the GPUs. */
bool wy_site_time_model(const wy_site *site, const struct wy_model_keys *stated, wy_job *job, GError **error);
