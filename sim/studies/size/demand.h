/* What becomes of the jobs when a search changes the fleet. */
#pragma once

#include "sim/studies/workers.h"

typedef enum { WY_DEMAND_UNSTATED = -1, WY_DEMAND_FIXED, WY_DEMAND_GROWS } wy_demand_rule;
/* "fixed", "grow", NULL */
extern const char *const wy_demand_rule_names[];

typedef struct {
    wy_demand_rule rule; /* unstated only if there are no jobs, or they are what is sized */
    const char *key;     /* to set for each value, or NULL if the scenario follows the rule as it is */
    double amount;       /* of `key` at `gpus` */
    double gpus;
} wy_demand_scaling;

/* Chooses how to make the jobs of `site` follow `rule` while `key` is sized. An unstated rule becomes the one that the
 * scenario follows by itself; a job log follows none, so sizing its fleet then fails. */
bool wy_demand_scaling_choose(const wy_site *site, const char *key, wy_demand_rule rule, const wy_workers *workers,
                              wy_demand_scaling *scaling, GError **error);

/* Sets the demand of a scenario whose sized key has been set. */
bool wy_demand_scaling_apply(const wy_demand_scaling *scaling, wy_scenario *scenario, GError **error);

/* Warns of demand that follows the nodes where the user is likely to take it as fixed. `rule` is the one asked for. */
void wy_demand_warn(const wy_site *site, const char *key, bool seeks_most, wy_demand_rule rule, wy_result *result);
