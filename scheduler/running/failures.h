/* When nodes fail and return. That does not depend on the jobs, so all policies meet the same luck. */
#pragma once

#include "core/random.h"
#include "scheduler/fleet.h"
#include "workloads/outages.h"

/* How the nodes of one pool fail. */
typedef struct wy_failure_spec {
    double rate;              /* for a node in a tick; of listed failures, their mean over the period */
    wy_tick repair;           /* its median */
    double repair_spread;     /* the standard deviation of its logarithm; 0 if all repairs are alike */
    const wy_outage *outages; /* by start; NULL to draw failures at `rate` */
    size_t outage_count;
} wy_failure_spec;

typedef struct {
    int64_t gpu;    /* the point that it hits, if the GPUs that are up are laid in a line */
    wy_tick repair; /* may be 0 */
} wy_failure;

/* The failures of one pool through a run. */
typedef struct {
    wy_tick next; /* when a node may next fail, or WY_NEVER */
    int64_t down; /* nodes */

    const wy_pool *pool; /* the rest is private */
    const wy_period *period;
    int64_t seed, most_nodes;
    gsl_rng *stream;
    double clock;
    size_t next_outage;
    int64_t count, most_down, without_node;
    double down_ticks;
} wy_pool_failures;

typedef struct {
    wy_tick next;   /* the earliest of the pools' */
    uint64_t pools; /* a bit for each that has failures */
    wy_pool_failures by_pool[WY_MOST_POOLS];
    int64_t down, most_down;
} wy_failures;

extern const wy_term wy_failure_terms[];

/* It borrows the fleet and the period. */
void wy_failures_init(wy_failures *failures, const wy_fleet *fleet, const wy_period *period, int64_t seed);
void wy_failures_clear(wy_failures *failures);

/* Takes what is due at the pool's `next`, when it has `in_service` nodes. Returns whether a node failed. Unless its
 * repair takes no time, it is down until wy_failures_return(). */
bool wy_failures_take(wy_failures *failures, int pool, int64_t in_service, wy_failure *failure);
/* A node of the pool is back at `now`. */
void wy_failures_return(wy_failures *failures, int pool, wy_tick now);

/* Sets `failures.*`, at the period's end. */
void wy_failures_report(const wy_failures *failures, const wy_fleet *fleet, const wy_period *period, wy_result *result);
