/* A tenant: a stream of jobs with its own priority, quota and checkpoints. */
#pragma once

#include "scheduler/control/deferral.h"

enum { WY_MOST_TENANTS = 64 };

/* Stands for Young and Daly's interval, which depends on a job's size and its pool's rate of failures. */
#define WY_OPTIMAL_INTERVAL INT64_C(-2)

typedef struct {
    wy_tick every; /* of running between saves; 0 for none, or WY_OPTIMAL_INTERVAL */
    wy_tick takes, restart;
    double node_w; /* while it saves or restarts; NAN for idle */
} wy_checkpoint;

typedef struct {
    const char *name;
    int64_t seed; /* of its own random streams */
    int64_t priority;
    int64_t quota_gpus; /* the most that its jobs hold at once; below zero for no quota */
    bool is_preemptible;
    wy_checkpoint checkpoint;
    double least_limit_factor, most_limit_factor; /* a job without a limit gets its run time times a random factor */
    const wy_deferral *deferral;                  /* NULL if its jobs join the queue at once */
} wy_tenant;

typedef struct {
    const wy_tenant *items;
    size_t count;
    bool are_named; /* the scenario has `tenants`, so figures are also given for each */
} wy_tenants;

/* Removes the lowest set bit from a set of pools or tenants that is not empty, and returns its index. */
static inline int wy_take_first(uint64_t *set)
{
    int first = __builtin_ctzll(*set);
    *set &= *set - 1;
    return first;
}
