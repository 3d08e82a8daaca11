/* What becomes of the jobs when a search changes the fleet. */
#pragma once

#include "sim/studies/workers.h"

typedef enum { WY_DEMAND_UNSTATED = -1, WY_DEMAND_FIXED, WY_DEMAND_GROWS } wy_demand_rule;
/* "fixed", "grow", NULL */
extern const char *const wy_demand_rule_names[];

/* A key that says how many jobs there are, and its value on the scenario's own fleet. */
typedef struct {
    char *key;
    double amount;
} wy_demand_amount;

typedef struct {
    wy_demand_rule
        rule; /* unstated if there are no jobs, if they are what is sized, or if tenants follow different rules */
    GArray *amounts; /* of wy_demand_amount: the keys to set for each value, of jobs that do not follow the rule as they
                        are */
    double gpus;     /* on which the jobs may run, in the scenario's own fleet */
} wy_demand_scaling;

/* Chooses how to make the jobs of `site` follow `rule` while `key` is sized. An unstated rule becomes the one that the
 * scenario follows by itself; a job log follows none, so sizing its fleet then fails. */
bool wy_demand_scaling_choose(const wy_site *site, const char *key, wy_demand_rule rule, const wy_workers *workers,
                              wy_demand_scaling *scaling, GError **error);

/* Also after a failure to choose. */
void wy_demand_scaling_clear(wy_demand_scaling *scaling);

/* Sets the demand of a scenario whose sized key has been set. */
bool wy_demand_scaling_apply(const wy_demand_scaling *scaling, wy_scenario *scenario, GError **error);

/* Warns of demand that follows the nodes where the user is likely to take it as fixed. `rule` is the one asked for. */
void wy_demand_warn(const wy_site *site, const char *key, bool seeks_most, wy_demand_rule rule, wy_result *result);
