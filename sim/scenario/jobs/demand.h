/* What generated, listed and logged jobs share: the keys of `jobs`, the ties to pools, and the mix. */
#pragma once

#include "scheduler/mix.h"
#include "sim/scenario/shapes.h"

typedef struct wy_job_keys {
    const wy_yaml *node;
    double utilization, per_day;
    const struct wy_log_keys *log;
    wy_items list;
    wy_items mix;
    const wy_shape_keys *week, *season;
    const char *pool;
    wy_items pools;
    wy_items limit_factor;
    int64_t priority, quota_gpus;
    bool preemptible;
    const struct wy_checkpoint_keys *checkpoint;
    const struct wy_defer_keys *defer;

    /* These are no keys, and are set only in the copy that the readers of jobs get. */
    const char *path; /* "jobs", or such as "tenants.lab" */
    int64_t seed;     /* the tenant's */
} wy_job_keys;

/* As wy_site_find_pool, but it also fails if the pool takes no jobs. */
bool wy_site_job_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error);

/* Sets the pool that `jobs.pools`, or else `jobs.pool`, ties the traces called `name` to, or WY_ANY_POOL. */
bool wy_site_pool_of(const wy_site *site, const wy_job_keys *jobs, const char *name, int16_t *pool, GError **error);

/* Reads `jobs.mix`, or else the mix of `colocation`, and picks its traces. Its arrays live as long as the site. */
bool wy_site_read_mix(wy_site *site, const wy_job_keys *jobs, wy_mix *mix, GError **error);
