/* A pool's `gpu_limits`, and their place in a site. */
#pragma once

#include "sim/scenario/site.h"

struct wy_limit_keys;
extern const wy_section wy_limit_section;
extern const wy_term wy_limit_terms[];

/* Sets the `limits` of the hardware, whose other fields are set, from the bound `gpu_limits` of `pool`. `stated` is
 * NULL if it has none. */
bool wy_read_limits(const struct wy_limit_keys *stated, const wy_yaml *pool, wy_hardware *hardware, GError **error);

/* Fails at `place` unless the GPUs of the pool can be capped at `cap_w`, which NAN leaves open, and all its traces have
 * a GPU part. Notes what a result under a cap rests on. A pool without GPUs passes. For use once the fleet has its pool
 * traces. */
bool wy_site_allow_cap(const wy_site *site, size_t pool, double cap_w, const wy_yaml *place, GError **error);

/* Fails at `place`, with the key that supplies it, unless the pool trace has a GPU part. */
bool wy_check_gpu_part(const wy_pool_trace *pool_trace, const char *pool, const wy_yaml *place, GError **error);

/* Puts the pool traces of each pool that has limits under them. */
bool wy_site_limit_pool_traces(wy_site *site, GError **error);
