/* IT loads that a study simulates once, for all its runs that differ only in what comes after the load. */
#pragma once

#include "sim/run/it_run.h"

/* Loads are kept only if all of a study's together take no more. */
#define WY_KEPT_LOAD_BYTES ((size_t)2 << 30)

/* Whether the IT load of a scenario is the same for every value of a dotted key. */
bool wy_key_acts_after_load(const wy_yaml *scenario, const char *key);

/* For a study whose runs have `count` different loads. */
wy_kept_loads *wy_kept_loads_new(size_t count);
void wy_kept_loads_free(wy_kept_loads *loads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_kept_loads, wy_kept_loads_free)

/* Whether all the study's loads fit WY_KEPT_LOAD_BYTES, if each is as large as the site's. False if `loads` is NULL. */
bool wy_kept_loads_fit(const wy_kept_loads *loads, const wy_site *site);

/* Returns the site's load, and simulates it on first use. It has its ticks if the site's later stages take them, and
 * lives as long as `options->kept_loads`. A thread that wants what another is simulating waits for it. */
const wy_it_run *wy_kept_load(const wy_site *site, const wy_run_options *options, GError **error);
