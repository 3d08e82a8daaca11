/* The `jobs` of a scenario: generated, listed, or replayed from a log. */
#pragma once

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
} wy_job_keys;

extern const wy_section wy_job_section;
extern const wy_term wy_demand_terms[];

/* Each way of giving jobs embeds this first. */
typedef struct wy_demand wy_demand;
struct wy_demand {
    /* A new stream of its jobs, which the caller frees. */
    wy_job_source *(*open)(const wy_demand *demand, const wy_site *site, GError **error);
    void (*free)(wy_demand *demand);
    const wy_policy *policy; /* NULL, or the one that it needs whatever the scenario's scheduler says */
};

/* Sets the site's `demand`, and picks its traces. */
bool wy_site_read_demand(wy_site *site, GError **error);
void wy_demand_free(wy_demand *demand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_demand, wy_demand_free)

/* As wy_site_find_pool, for a pool that must take jobs. */
bool wy_site_job_pool(const wy_site *site, const wy_yaml *name, int16_t *pool, GError **error);

/* The pool that `jobs.pools` or else `jobs.pool` ties the traces called `name` to, or WY_ANY_POOL. */
bool wy_site_pool_of(const wy_site *site, const char *name, int16_t *pool, GError **error);

/* Kinds of jobs, each a whole trace at its own size, with weights that add up to 1. They live as long as the site. */
typedef struct {
    size_t count;
    const wy_job *kinds;
    const double *weights;
} wy_mix;

/* `jobs.mix`, or else the built-in mix. */
bool wy_site_read_mix(wy_site *site, wy_mix *mix, GError **error);

/* The three ways, each in a file of its own. */
extern const wy_section wy_log_section, wy_listed_job_section;
wy_demand *wy_generated_demand(wy_site *site, GError **error);
wy_demand *wy_listed_demand(wy_site *site, GError **error);
wy_demand *wy_logged_demand(wy_site *site, GError **error);
