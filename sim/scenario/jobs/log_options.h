/* The traces and pools that like jobs of a log draw from. */
#pragma once

#include <gsl/gsl_randist.h>

#include "sim/scenario/jobs/demand.h"
#include "sim/scenario/jobs/log_kinds.h"
#include "sim/scenario/jobs/log_power.h"

typedef struct {
    wy_log_play play;
    wy_log_play level; /* for measured jobs whose trace cannot be scaled */
    int16_t pool;
    const wy_hardware *node; /* see wy_log_node_for */
    double weight, startup;  /* in ticks */
} wy_log_option;

typedef struct {
    GArray *options; /* of wy_log_option; never empty */
    gsl_ran_discrete_t *table;
    double mean_startup, longest_startup;
    bool has_unlike_nodes; /* its jobs may land on nodes with different numbers of GPUs */
} wy_log_options;

/* What makes jobs alike. */
typedef struct {
    const wy_log_kind *kind;
    const wy_log_rule *rule; /* NULL for none */
    bool wants_cores, is_measured;
} wy_log_group;

/* What all the options of a log are made from. Set all but `mix`. */
typedef struct {
    wy_site *site;
    const wy_job_keys *jobs;
    wy_log_power *power;
    wy_mix mix;       /* read when a job first needs it */
    GHashTable *tied; /* the set of names that have been looked up in jobs.pools */
} wy_log_catalog;

/* Sets the pool of the group's jobs, as a job has it, unless the mix ties them to one. */
bool wy_log_group_pool(const wy_log_catalog *catalog, const wy_log_group *group, int16_t *pool, GError **error);

/* Picks the group's traces. The options live as long as the site. */
const wy_log_options *wy_log_options_new(wy_log_catalog *catalog, const wy_log_group *group, GError **error);

static inline const wy_log_option *wy_log_option_at(const wy_log_options *options, size_t index)
{
    return &g_array_index(options->options, wy_log_option, index);
}

/* How many ticks of a job's `runtime` fall in a start-up, on average. */
double wy_log_options_startup(const wy_log_options *options, double runtime);
